"""A plain tool loop on the openai SDK's Chat Completions."""

import json
import os
from collections.abc import Callable
from typing import cast

import shop
from openai import OpenAI
from openai.types.chat import ChatCompletionFunctionToolParam, ChatCompletionMessageParam

MAX_TURNS = 10
FUNCTIONS: dict[str, Callable[..., str]] = {"get_order": shop.get_order, "track_parcel": shop.track_parcel}


def describe(name: str, parameter: str) -> ChatCompletionFunctionToolParam:
    schema: dict[str, object] = {
        "type": "object",
        "properties": {parameter: {"type": "string"}},
        "required": [parameter],
    }
    description = FUNCTIONS[name].__doc__ or ""
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


def run_tool(name: str, arguments: str) -> str:
    try:
        return FUNCTIONS[name](**json.loads(arguments))
    except Exception as error:
        return f"Error: {error}"


def answer(question: str) -> str:
    client = OpenAI()
    tools = [describe("get_order", "order_id"), describe("track_parcel", "parcel")]
    messages: list[ChatCompletionMessageParam] = [
        {"role": "system", "content": shop.INSTRUCTIONS},
        {"role": "user", "content": question},
    ]
    for _ in range(MAX_TURNS):
        reply = (
            client.chat.completions.create(model=os.environ.get("MODEL", "gpt-5-mini"), messages=messages, tools=tools)
            .choices[0]
            .message
        )
        if not reply.tool_calls:
            return reply.content or ""
        messages.append(cast(ChatCompletionMessageParam, reply.to_dict()))
        for call in reply.tool_calls:
            if call.type == "function":
                result = run_tool(call.function.name, call.function.arguments)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    raise SystemExit(f"no answer after {MAX_TURNS} turns")


if __name__ == "__main__":
    print(answer(shop.question()))
