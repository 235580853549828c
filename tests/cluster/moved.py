"""What the tests of a moved study share."""

PASSWORD = "wordThatMustNotShow"


def with_password(url):
    return url.replace("postgres@", f"postgres:{PASSWORD}@")


def refusal(study, *arguments):
    """The message of a command that must fail."""
    result = study.cli(*arguments)
    assert result.exit_code == 1, result.output
    assert PASSWORD not in result.output
    return result.output


def files_with_password(study):
    files = (path for path in study.root.rglob("*") if path.is_file())
    return [path for path in files if PASSWORD.encode() in path.read_bytes()]
