// What the page and the server agree on. The page is a small terminal, so it is sent what an SSH visitor is sent.
//
//   To the page:    text, or for all but short output binary, which is that text deflated
//   To the server:  binary for keys, mouse reports and replies; text for a new size, as in 80x24

/** The codes with which the server closes a socket. Each comes with words for the visitor. */
export const CLOSED = { ended: 4000, refused: 4001 } as const;

/** The page takes its first size, and whether it can inflate, from the socket's address. */
export const QUERY = { size: "size", isPlain: "plain" } as const;

export const MAX_MESSAGE_BYTES = 4096;
