export interface UnitInfo {
  /** How Assay writes it, in columns and in prose. */
  symbol: string;
  dimension: string;
  /** How mathjs writes it. Currencies and percentages convert to nothing. */
  math?: string;
}

/** Dimension, symbol, mathjs name, other spellings. A plural `s` is understood. A ton is 1,000 kg. */
const UNITS: [string, string, string | undefined, string][] = [
  ["mass", "mg", "mg", "milligram"],
  ["mass", "g", "g", "gram,gramme"],
  ["mass", "kg", "kg", "kilogram,kilogramme,kilo"],
  ["mass", "t", "tonne", "ton,tonne,metric ton,metric tonne"],
  ["mass", "short ton", "ton", "us ton"],
  ["mass", "lb", "lb", "pound"],
  ["mass", "oz", "oz", "ounce"],
  ["length", "mm", "mm", "millimetre,millimeter"],
  ["length", "cm", "cm", "centimetre,centimeter"],
  ["length", "m", "m", "metre,meter"],
  ["length", "km", "km", "kilometre,kilometer"],
  ["length", "inch", "inch", "inches"],
  ["length", "ft", "ft", "foot,feet"],
  ["length", "yd", "yd", "yard"],
  ["length", "mi", "mi", "mile"],
  ["area", "m²", "m^2", "m2,m^2,sqm,sq m,square metre,square meter"],
  ["area", "km²", "km^2", "km2,km^2,sq km,square kilometre,square kilometer"],
  ["area", "ft²", "ft^2", "ft2,ft^2,sqft,sq ft,square foot,square feet"],
  ["area", "ha", "hectare", "hectare"],
  ["area", "acre", "acre", ""],
  ["volume", "ml", "ml", "millilitre,milliliter"],
  ["volume", "L", "L", "l,litre,liter"],
  ["volume", "m³", "m^3", "m3,m^3,cubic metre,cubic meter"],
  ["volume", "ft³", "ft^3", "ft3,ft^3,cu ft,cubic foot,cubic feet"],
  ["volume", "yd³", "yd^3", "yd3,yd^3,cu yd,cubic yd,cubic yard"],
  ["volume", "gal", "gal", "gallon"],
  ["time", "ms", "ms", "millisecond,msec"],
  ["time", "s", "s", "second,sec"],
  ["time", "min", "minute", "minute"],
  ["time", "h", "hour", "hour,hr"],
  ["time", "days", "day", "day"],
  ["time", "weeks", "week", "week"],
  ["time", "months", "month", "month"],
  ["time", "years", "year", "year,yr"],
  ["temperature", "°C", "degC", "℃,degc,deg c,celsius,centigrade,degree celsius,degrees celsius,degrees c"],
  ["temperature", "°F", "degF", "℉,degf,deg f,fahrenheit,degree fahrenheit,degrees fahrenheit,degrees f"],
  ["temperature", "K", "K", "kelvin"],
  ["power", "W", "W", "watt"],
  ["power", "kW", "kW", "kilowatt"],
  ["power", "MW", "MW", "megawatt"],
  ["power", "hp", "hp", "horsepower"],
  ["energy", "J", "J", "joule"],
  ["energy", "kJ", "kJ", "kilojoule"],
  ["energy", "MJ", "MJ", "megajoule"],
  ["energy", "Wh", "Wh", "watt hour"],
  ["energy", "kWh", "kWh", "kilowatt hour"],
  ["energy", "MWh", "MWh", "megawatt hour"],
  ["energy", "GWh", "GWh", "gigawatt hour"],
  ["energy", "BTU", "BTU", ""],
  ["speed", "m/s", "m/s", "mps,metres per second,meters per second"],
  ["speed", "km/h", "km/h", "kph,kmh,kmph,kilometres per hour,kilometers per hour"],
  ["speed", "mph", "mi/h", "miles per hour"],
  ["pressure", "Pa", "Pa", "pascal"],
  ["pressure", "hPa", "hPa", "hectopascal,mbar,millibar"],
  ["pressure", "kPa", "kPa", "kilopascal"],
  ["pressure", "bar", "bar", ""],
  ["pressure", "psi", "psi", ""],
  ["voltage", "V", "V", "volt"],
  ["data", "bytes", "B", "byte"],
  ["data", "kB", "kB", "kilobyte"],
  ["data", "MB", "MB", "megabyte"],
  ["data", "GB", "GB", "gigabyte"],
  ["data", "TB", "TB", "terabyte"],
  ["percent", "%", undefined, "percent,per cent,pct"],
  ["concentration", "ppm", undefined, "parts per million"],
  ["illuminance", "lux", undefined, "lx"],
  ["money", "USD", undefined, "$,us$,dollar"],
  ["money", "EUR", undefined, "€,euro"],
  ["money", "GBP", undefined, "£"],
  ["money", "JPY", undefined, "¥,yen"],
  ["money", "INR", undefined, "₹,rupee"],
  ["money", "CHF", undefined, ""],
];

const bySymbol = new Map<string, UnitInfo>();
const bySpelling = new Map<string, UnitInfo>();
for (const [dimension, symbol, math, spellings] of UNITS) {
  const unit = { symbol, dimension, math };
  bySymbol.set(symbol, unit);
  // One letter means a unit only in its own case: "k" is a thousand, and "M" a million.
  const own = symbol.length > 1 ? [symbol.toLowerCase()] : [];
  for (const spelling of [...own, ...spellings.split(",").filter(Boolean)]) bySpelling.set(spelling, unit);
}

/** The unit that the whole of `text` spells, as in `kg`, `Tonnes` or `cubic yds`. It loads no library. */
export function readUnit(text: string): UnitInfo | undefined {
  const spelling = text
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
  const singular = spelling.length > 2 ? spelling.replace(/s$/, "") : spelling;
  return bySymbol.get(text.trim()) ?? bySpelling.get(spelling) ?? bySpelling.get(singular);
}
