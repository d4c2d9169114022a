"""An agent on the anthropic SDK's tool runner."""

import os

import shop
from anthropic import Anthropic, beta_tool


def answer(question: str) -> str:
    runner = Anthropic().beta.messages.tool_runner(
        model=os.environ.get("MODEL", "claude-haiku-4-5"),
        max_tokens=1024,
        max_iterations=10,
        system=shop.INSTRUCTIONS,
        messages=[{"role": "user", "content": question}],
        tools=[beta_tool(shop.get_order), beta_tool(shop.track_parcel)],
    )
    return "".join(block.text for block in runner.until_done().content if block.type == "text")


if __name__ == "__main__":
    print(answer(shop.question()))
