/** The start of a file. */
export interface Head {
  readonly name: string;
  readonly bytes: Buffer;
  /** `bytes` after `asUtf8`, with a character for each byte. */
  readonly text: string;
  /** Of the whole file; infinite while it is not known. */
  readonly size: number;
}
