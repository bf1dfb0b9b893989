/** For project paths, which use `/` on every system. */
export const isAtOrUnder = (path: string, folder: string) => `${path}/`.startsWith(`${folder}/`);
