/** What stands for the terminal's own colours where there is no terminal. */
export const THEME = { foreground: 0xe6e6ee, background: 0x16161e } as const;
