export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** NaN for no values. */
export const mean = (values: number[]): number => sum(values) / values.length;
