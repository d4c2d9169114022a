import { withQuery } from "./api.js";

/** Goes to another view. */
export function navigate(address) {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Keeps a view's state in the address, so that it can be shared, without drawing it again. */
export const remember = (parameters) => history.replaceState(null, "", withQuery(location.pathname, parameters));

/** Handles keys until the view is left, except while the user is typing. */
export function shortcuts(signal, handlers) {
  addEventListener("keydown", (event) => {
    const typing = event.target.closest?.("input:not([type=checkbox]), select, textarea");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(handlers, event.key)) return;
    event.preventDefault();
    handlers[event.key]();
  }, { signal });
}
