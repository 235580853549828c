"""One generator's two ideas for each keyword, by the same schemes as its hypotheses."""

from collections.abc import Sequence
from pathlib import Path

from hypocast.concurrency import finish_all
from hypocast.digests import content_id, digest
from hypocast.generation.proposing import Brief, propose
from hypocast.generation.schemes import Scheme
from hypocast.models.asking import Asking
from hypocast.originality.keywords import default_keywords, read_keywords
from hypocast.originality.tables import Idea, IdeaSet
from hypocast.settings.originality import OriginalitySettings

IDEA_PROMPTS = ("idea_background.md", "idea_question.md")
IDEA_FIELD = "the topic below"
"""Takes the place of the study's field in the schemes' prompts: keywords span all sciences."""

_IDEAS_PER_KEYWORD = 2


def chosen_keywords(settings: OriginalitySettings, root: Path) -> list[str]:
    """Raising the number only adds keywords."""
    if not settings.keywords_file:
        return default_keywords()[: settings.keywords]
    # A long list is usually sorted by letter or subject, so its first lines are no fair sample.
    return sorted(read_keywords(root / settings.keywords_file), key=digest)[: settings.keywords]


async def propose_ideas(
    asking: Asking, generator: str, keywords: Sequence[str], schemes: Sequence[Scheme]
) -> tuple[list[Idea], list[IdeaSet]]:
    proposed = await finish_all(
        propose(asking, generator, _brief(asking, keyword), schemes) for keyword in keywords
    )
    ideas, sets = list[Idea](), list[IdeaSet]()
    for keyword, proposals in zip(keywords, proposed, strict=True):
        for method, proposal in proposals.items():
            calls = [stage.answer.call_key for stage in proposal.stages]
            sets.append(
                IdeaSet(
                    keyword=keyword,
                    generator=generator,
                    method=method,
                    status=proposal.status,
                    size=len(proposal.texts),
                    output_tokens=proposal.tokens,
                    stage_calls=tuple(filter(None, calls)),
                )
            )
            ideas += (
                Idea(
                    idea_id=content_id("i", keyword, generator, method, text),
                    keyword=keyword,
                    generator=generator,
                    method=method,
                    text=text,
                    call_key=calls[-1],
                )
                for text in proposal.texts
            )
    return ideas, sets


def _brief(asking: Asking, keyword: str) -> Brief:
    background, question = (asking.prompts.render(name, keyword=keyword) for name in IDEA_PROMPTS)
    return Brief(keyword, background, question, _IDEAS_PER_KEYWORD)
