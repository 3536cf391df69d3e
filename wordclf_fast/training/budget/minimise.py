"""L-BFGS, so that training needs no SciPy."""

from collections.abc import Callable

from wordclf_fast.training.budget.pricing import Floats


def minimise(
    objective: Callable[[Floats], tuple[float, Floats]], point: Floats, steps: int
) -> Floats:
    """``objective`` returns its value and gradient."""
    value, gradient = objective(point)
    history: list[tuple[Floats, Floats]] = []  # moves, and how each changed the gradient
    for _ in range(steps):
        move = -_newton_step(gradient, history)
        for _ in range(12):
            new_value, new_gradient = objective(point + move)
            if new_value < value + 1e-4 * (gradient * move).sum():
                break
            move = move / 3
        else:
            return point
        if (move * (new_gradient - gradient)).sum() > 0:
            history.append((move, new_gradient - gradient))
        point, value, gradient = point + move, new_value, new_gradient
    return point


def _newton_step(gradient: Floats, history: list[tuple[Floats, Floats]]) -> Floats:
    if not history:
        return 0.1 * gradient
    step, amounts = gradient.copy(), []
    for move, change in reversed(history):
        amounts.append((move * step).sum() / (move * change).sum())
        step -= amounts[-1] * change
    move, change = history[-1]
    step *= (move * change).sum() / (change * change).sum()
    for (move, change), amount in zip(history, reversed(amounts), strict=True):
        step += move * (amount - (change * step).sum() / (move * change).sum())
    return step
