"""Small articles, and a study that reads them with no literature service."""

from tests.support.studies import TrialStudy, merged

RESULTS = (
    "Deletion of VORL1 increased grip strength in old mice. "
    "Inhibition of VORL1 decreased bone density in old mice."
)
_TASKS = (
    "id,doi,background,question,reference,key_elements,date\n"
    "a,10.5555/task,Old muscle heals slowly after injury.,Why does old muscle heal so slowly?,"
    "Loss of QUEX2 stalls ribosome recycling in stem cells.,QUEX2,2026-09-01\n"
)


def article(name, results=RESULTS, *, day=(2026, 9, 1), heading="Results", more=""):
    year, month, day_of_month = day
    return (
        '<article article-type="research-article"><front><article-meta>'
        f'<article-id pub-id-type="doi">10.5555/{name}</article-id>'
        f"<title-group><article-title>A study of old mice called {name}</article-title>"
        f'</title-group><pub-date pub-type="epub"><day>{day_of_month}</day><month>{month}</month>'
        f"<year>{year}</year></pub-date></article-meta></front><body><sec><title>{heading}</title>"
        f"<p>{results}</p>{more}</sec></body></article>"
    )


def ready_made_study(root, boundary="2026-06-30", **changes):
    cohort = {"tasks_file": "tasks.csv", "boundary": boundary, "full_texts": ["texts"]}
    settings = {
        "cohorts": {"autumn": None, "own": cohort},
        "literature": {"preprint_sources": []},
        "claims": {"papers": 2},
    }
    study = TrialStudy.create(root, **merged(settings, changes))
    study.write("tasks.csv", _TASKS)
    return study
