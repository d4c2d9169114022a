/** Fills an address's placeholders, escaped: path`/runs/${id}`. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** Adds the parameters that have a value to an address. */
export function withQuery(address, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return query.size ? `${address}?${query}` : address;
}

export const get = (address, parameters, signal) => request(withQuery(address, parameters), { signal });

export const send = (method, address, body) => request(address, { method, body: JSON.stringify(body) });

async function request(address, options) {
  // The origin has no user name or password in it, which fetch would refuse.
  const response = await fetch(`${location.origin}/api${address}`, options);
  const text = await response.text();
  if (response.ok) return parseJSON(text);
  throw new Error(text.startsWith("{") ? JSON.parse(text).error : text);
}

/** Parses JSON without rounding long integers, which in a tool's arguments are usually ids. */
export function parseJSON(text) {
  if (!JSON.rawJSON || !/[^.\d]\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) ? JSON.rawJSON(context.source) : value);
}
