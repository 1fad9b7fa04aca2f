// The part of saxen that is used here; the package has no types.
declare module "saxen" {
  /** `line` counts from 0, within the text last written. */
  type Context = () => { line: number };
  type OpenTag = (
    name: string,
    attributes: () => Record<string, string>,
    _: unknown,
    empty: boolean,
    at: Context,
  ) => void;

  export class Parser {
    on(event: "openTag", listener: OpenTag): this;
    on(event: "closeTag", listener: () => void): this;
    on(event: "text" | "cdata", listener: (text: string) => void): this;
    on(event: "error", listener: (error: Error, at: Context) => void): this;
    write(xml: string): this;
    end(): void;
  }
  export function decode(text: string): string;
}
