"""A step's question as HTML, before and after the student has answered."""

from pltool._lessons.estimates import accepts, answer_of, format_answer, format_tolerance
from pltool._lessons.lesson import Challenge, Estimate, Prediction, Step
from pltool._lessons.typesetting import Typesetter
from pltool._pages.lesson_work import StepWork
from pltool._scene import format_number

_CHANGED = (
    '<p class="remark">That was for the step’s own settings, and the figure now shows yours. '
    "Reset this step to see the answer again.</p>"
)


def prediction_html(
    prediction: Prediction, words: Typesetter, guess: float | None, changed: bool
) -> str:
    """Buttons, since arrow keys in a radio group would answer at the first press."""
    parts, marked = [words.question(prediction)], prediction.answer is not None and not changed
    for index, option in enumerate(map(words.line, prediction.options)):
        right = index == prediction.answer
        if guess is None:
            parts.append(f'<button value="{index}">{option}</button>')
        elif not marked and index == guess:
            chosen = f'<button value="{index}" aria-disabled="true">You chose: {option}</button>'
            parts.append(chosen if prediction.answer is None else chosen + _CHANGED)
        elif marked and (right or index == guess):
            look, sign = ("right", "✓") if right else ("wrong", "✗")
            parts.append(
                f'<button value="{index}" class="{look}" aria-disabled="true">'
                f"{sign} {option}</button>"
            )
    return f"<aside>{''.join(parts)}</aside>"


def estimate_html(estimate: Estimate, words: Typesetter, work: StepWork, changed: bool) -> str:
    asked, guess = words.question(estimate), work.guess
    if guess is None:
        remark = f'<p class="remark">{format_tolerance(estimate)}</p>'
        if work.refusal:
            remark += f'<p class="wrong" role="alert">{work.refusal}</p>'
        box = '<input aria-label="Your answer" autocomplete="off" required>'
        return f"<aside>{asked}<form>{box}<button>Check</button></form>{remark}</aside>"
    look, said, after = "", f"You said {format_number(guess, 9)}.", ""
    if estimate.answer and changed:
        after = _CHANGED
    elif estimate.answer and words.quantities:
        answer = answer_of(estimate, words.quantities)
        look, sign = ("right", "✓") if accepts(estimate, answer, guess) else ("wrong", "✗")
        said = f"{sign} {said} The answer is {format_answer(estimate, answer)}."
    return f'<aside>{asked}<p class="{look}" role="status" tabindex="-1">{said}</p>{after}</aside>'


def challenge_html(
    step: Step, challenge: Challenge, words: Typesetter, met: list[bool], with_solution: bool
) -> str:
    signs = {True: '<span class="right">✓</span>', False: "<span>○</span>"}
    goals = "".join(
        f"<li>{signs[done]} {goal}</li>"
        for goal, done in zip(words.goals(challenge), met, strict=True)
    )
    ending = '<button value="solution">Show a solution</button>' if with_solution else ""
    if all(met):
        ending = f'<div class="solved" role="status">{words.closing(step, "Solved.")}</div>'
    return f'<aside><p><strong>Goals</strong></p><ul class="goals">{goals}</ul>{ending}</aside>'
