import { randomInt } from "node:crypto";

/** None of these is easily taken for another on a projector. */
const LETTERS = "23456789abcdefghjkmnpqrstuvwxyz";
/** At 20,000 guesses a second, which is more than a server answers, it would take 600 years to try half. */
const LENGTH = 10;

/** The secret in the web page's address. */
export const newCode = (): string => Array.from({ length: LENGTH }, () => LETTERS[randomInt(LETTERS.length)]).join("");
