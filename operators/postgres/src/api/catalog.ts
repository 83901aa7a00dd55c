/** The fields of the spec that declare roles, databases and extensions. */
export const catalogFields = {};
