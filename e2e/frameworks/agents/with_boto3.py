import json

import boto3
import desk

client = boto3.client("bedrock-runtime", region_name="us-east-1")
TOOLS = {"tools": [{"toolSpec": {"name": "get_order", "inputSchema": {"json": desk.GET_ORDER_SCHEMA}}}]}


def run_tool(use):
    try:
        result = {"content": [{"text": desk.get_order(**use["input"])}]}
    except TimeoutError as error:
        result = {"content": [{"text": str(error)}], "status": "error"}
    return {"toolResult": {"toolUseId": use["toolUseId"], **result}}


def loop(ask):
    messages = [{"role": "user", "content": [{"text": desk.QUESTION}]}]
    while True:
        content = ask(modelId="us.amazon.nova-pro-v1:0", messages=messages, toolConfig=TOOLS)
        results = [run_tool(block["toolUse"]) for block in content if "toolUse" in block]
        if not results:
            return content[0]["text"]
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]


def converse():
    return loop(lambda **request: client.converse(**request)["output"]["message"]["content"])


def gather(events):
    content, use, text = [], None, ""
    for event in events:
        if start := event.get("contentBlockStart"):
            use = start["start"]["toolUse"]
        elif delta := event.get("contentBlockDelta"):
            text += delta["delta"]["toolUse"]["input"] if use else delta["delta"]["text"]
        elif "contentBlockStop" in event:
            content.append({"toolUse": {**use, "input": json.loads(text)}} if use else {"text": text})
            use, text = None, ""
    return content


def converse_stream():
    return loop(lambda **request: gather(client.converse_stream(**request)["stream"]))


desk.main(converse, converse_stream)
