"""Word to a chat or any other address that takes JSON."""

import logging

from hypocast.study.study import Study

WEBHOOK_VARIABLE = "HYPOCAST_WEBHOOK"

_TIMEOUT_S = 10
_MOST_CHARACTERS = 12_000


def address(study: Study) -> str | None:
    return study.secrets.get(WEBHOOK_VARIABLE, "").strip() or study.settings.follow_up.webhook


def notify(study: Study, title: str, text: str) -> str | None:
    """Posts to the study's webhook, if it has one. A failure is logged and returned, not raised."""
    url = address(study)
    if url is None:
        return None
    # Chat services read `<...>` as a mention or a link.
    message = f"{title}\n\n{text}"[:_MOST_CHARACTERS].replace("<", "‹")
    problem = _post(url, {"study": study.folder.root.name, "title": title, "text": message})
    if problem:
        problem = f'The webhook did not take "{title}": {problem}.'
        logging.getLogger(__name__).warning(problem)
    return problem


def _post(url: str, payload: dict[str, str]) -> str | None:
    """The address is often the secret, so no message repeats it."""
    import httpx2

    def hide(record: logging.LogRecord) -> bool:
        return False

    requests_log = logging.getLogger("httpx2")
    requests_log.addFilter(hide)
    try:
        response = httpx2.post(url, json=payload, timeout=_TIMEOUT_S)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        return type(error).__name__
    finally:
        requests_log.removeFilter(hide)
    return None if response.is_success else f"HTTP {response.status_code}"
