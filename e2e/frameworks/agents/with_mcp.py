"""The official MCP client under a plain loop. Usage: with_mcp.py legacy|auto URL|COMMAND..."""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.types import ElicitResult
from openai import AsyncOpenAI


async def agree(context, params):
    return ElicitResult(action="accept", content={"confirm": True})


async def main(mode, target, *args):
    if args:
        target = StdioServerParameters(command=target, args=list(args))
    elif target.endswith("/sse"):
        target = sse_client(target)
    async with Client(target, mode=mode, elicitation_callback=agree) as server, AsyncOpenAI() as client:
        tools = [
            {"type": "function", "function": {"name": tool.name, "parameters": tool.input_schema}}
            for tool in (await server.list_tools()).tools
        ]
        messages = [{"role": "user", "content": "I am not sure that I still want order A1."}]
        while True:
            reply = await client.chat.completions.create(model="gpt-4o", messages=messages, tools=tools)
            messages.append(message := reply.choices[0].message)
            if not message.tool_calls:
                return message.content
            for call in message.tool_calls:
                result = await server.call_tool(call.function.name, json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result.content[0].text})


print(asyncio.run(main(*sys.argv[1:])))
