/** One line of the legend that says what a picture's colours mean. */
export interface KeyLine {
  /** In sRGB. A line without one is a remark. */
  readonly color?: number;
  readonly text: string;
  /** It tells of something wrong, and so is written in a warning colour. */
  readonly isFault?: boolean;
}
