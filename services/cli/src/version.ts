/** The build defines it. */
declare const LUDUS_VERSION: string;
export const VERSION = LUDUS_VERSION;
