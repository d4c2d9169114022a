import json

import desk
from openai import OpenAI

FUNCTION = {"name": "get_order", "parameters": desk.GET_ORDER_SCHEMA}


def run_tool(arguments):
    try:
        return desk.get_order(**json.loads(arguments))
    except TimeoutError as error:
        return json.dumps({"error": str(error)})


def chat_stream():
    client = OpenAI()
    messages = [{"role": "user", "content": desk.QUESTION}]
    while True:
        with client.chat.completions.stream(
            model=desk.MODEL,
            messages=messages,
            tools=[{"type": "function", "function": FUNCTION}],
            stream_options={"include_usage": True},
        ) as stream:
            messages.append(message := stream.get_final_completion().choices[0].message)
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            messages.append({"role": "tool", "tool_call_id": call.id, "content": run_tool(call.function.arguments)})


def converse(create):
    request = {"model": desk.MODEL, "input": desk.QUESTION, "tools": [{"type": "function", **FUNCTION}]}
    while True:
        response = create(**request)
        request["previous_response_id"] = response.id
        request["input"] = [
            {"type": "function_call_output", "call_id": item.call_id, "output": run_tool(item.arguments)}
            for item in response.output
            if item.type == "function_call"
        ]
        if not request["input"]:
            return response.output_text


def responses():
    return converse(OpenAI().responses.create)


def websocket():
    with OpenAI().responses.connect() as connection:

        def create(**request):
            connection.response.create(**request)
            for event in connection:
                if event.type == "error":
                    return create(**request)
                if event.type == "response.completed":
                    return event.response

        return converse(create)


desk.main(chat_stream, responses, websocket)
