import { createRequire } from "node:module";
import type Blessed from "blessed";

/**
 * blessed links its classes, and tells a screen's options from a stream, through `__proto__`. Deno disables that, as
 * does Node's --disable-proto, and blessed's constructors then call themselves without end. So it is defined while `step` runs.
 */
export function withProto<Result>(step: () => Result): Result {
  if (hasProto()) return step();
  const original = Object.getOwnPropertyDescriptor(Object.prototype, "__proto__");
  Object.defineProperty(Object.prototype, "__proto__", {
    configurable: true,
    get() {
      return Object.getPrototypeOf(this);
    },
    set(prototype) {
      Object.setPrototypeOf(this, prototype);
    },
  });
  try {
    return step();
  } finally {
    if (original) Object.defineProperty(Object.prototype, "__proto__", original);
    else Reflect.deleteProperty(Object.prototype, "__proto__");
  }
}

function hasProto(): boolean {
  try {
    return Reflect.get({}, "__proto__") === Object.prototype;
  } catch {
    return false;
  }
}

/** Required, since an import would be loaded before any code here could run. */
export const blessed: typeof Blessed = withProto(() => createRequire(import.meta.url)("blessed"));
