// The OpenAI Chat Completions wire format: reads requests into neutral blocks and writes replies as stream events.
import { splitSystem, textOf } from "./request.mjs";

function* blocks({ role, content, reasoning_content, tool_calls, tool_call_id }) {
  if (reasoning_content) yield { type: "reasoning", text: reasoning_content };
  if (role === "tool") yield { type: "result", id: tool_call_id, text: textOf(content) };
  else if (Array.isArray(content)) yield* content.map((part) => ({ type: "text", role, text: part.text ?? "" }));
  else if (content) yield { type: "text", role, text: content };
  for (const { id, function: call } of tool_calls ?? []) {
    yield { type: "call", id, name: call.name, input: JSON.parse(call.arguments) };
  }
}

export const path = "/chat/completions";

export const read = (body) => ({
  effort: body.reasoning_effort,
  tools: (body.tools ?? []).map(({ function: { name, description, parameters } }) => ({
    name,
    description,
    schema: parameters,
  })),
  ...splitSystem(body.messages.flatMap((message) => [...blocks(message)])),
});

export function* stream({ id, model, reasoning, text, calls, usage }) {
  const chunk = (delta, finish_reason = null) => ({
    id: `chatcmpl-${id}`,
    object: "chat.completion.chunk",
    created: 0,
    model,
    choices: [{ index: 0, delta, finish_reason }],
  });
  yield chunk({ role: "assistant" });
  if (reasoning) yield chunk({ reasoning_content: reasoning });
  if (text) yield chunk({ content: text });
  for (const [index, call] of calls.entries()) {
    const body = { name: call.name, arguments: JSON.stringify(call.input) };
    yield chunk({ tool_calls: [{ index, id: call.id, type: "function", function: body }] });
  }
  yield {
    ...chunk({}, calls.length ? "tool_calls" : "stop"),
    usage: { prompt_tokens: usage, completion_tokens: 1, total_tokens: usage + 1 },
  };
  yield "[DONE]";
}

export const overflow = { code: "context_length_exceeded", message: "Your input exceeds the context window." };
