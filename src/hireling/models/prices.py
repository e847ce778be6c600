"""Prices from the table that genai-prices ships. It is never updated over the network."""

from genai_prices import Usage, calc_price


def price(provider: str, model: str, input_tokens: int, output_tokens: int) -> float | None:
    try:
        usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens)
        return float(calc_price(usage, model, provider_id=provider).total_price)
    except LookupError:
        return None
