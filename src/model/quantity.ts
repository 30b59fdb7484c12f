const BINARY_UNITS = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'];

/** Such as 1.25, 37.5 or 1024. */
const rounded = (amount: number, isSmall = Math.abs(amount) < 10) => String(Number(amount.toFixed(isSmall ? 2 : 1)));

/** An amount of cores, bytes or things, rounded for a reader. */
export function amountText(amount: number, resource: string): string {
  if (!/memory|storage$|hugepages-/.test(resource))
    return amount !== 0 && Math.abs(amount) < 1 ? `${Math.round(amount * 1000)}m` : rounded(amount, true);
  const power = BINARY_UNITS.findLastIndex((_, index) => index === 0 || Math.abs(amount) >= 1024 ** index);
  return rounded(amount / 1024 ** power) + BINARY_UNITS[power];
}
