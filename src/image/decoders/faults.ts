/** A picture that is not damaged, but uses a part of its format that rastty does not read. The message names that part. */
export class UnsupportedFeature extends Error {}
