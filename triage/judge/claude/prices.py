"""What Claude costs, in US dollars a million tokens, at Anthropic's list prices of January 2027."""

from typing import NamedTuple

from triage.model.usage import Usage


class Price(NamedTuple):
    input: float
    output: float
    cache_write: float
    cache_read: float


PRICES = {
    "claude-sonnet-5-6": Price(2, 10, 2.5, 0.10),
    "claude-opus-5-6": Price(4, 20, 5, 0.20),
    "claude-haiku-5-5": Price(0.10, 0.50, 0.125, 0.01),
    "claude-sonnet-4-6": Price(3, 15, 3.75, 0.30),
    "claude-opus-4-7": Price(5, 25, 6.25, 0.50),
    "claude-haiku-4-5": Price(1, 5, 1.25, 0.10),
}

# For estimates: an average issue's two calls at 2.5 bytes a token, as docs/evidence.md works them out.
FIRST_CALL = Usage(1, input_tokens=2100, cache_read_tokens=2600, output_tokens=400)
SECOND_CALL = Usage(1, input_tokens=4100, output_tokens=500)
SHARE_COMPARED = 0.35


def cost(model: str, usage: Usage) -> float | None:
    price = next((price for name, price in PRICES.items() if name in model), None)
    if price is None:
        return None
    tokens = (usage.input_tokens, usage.output_tokens, usage.cache_write_tokens, usage.cache_read_tokens)
    return sum(rate * count for rate, count in zip(price, tokens, strict=True)) / 1e6


def estimate(model: str, duplicate_model: str, issues: int) -> float | None:
    first, second = cost(model, FIRST_CALL), cost(duplicate_model, SECOND_CALL)
    return None if first is None or second is None else issues * (first + SHARE_COMPARED * second)
