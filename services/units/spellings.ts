export interface UnitInfo {
  /** How Assay writes it, in columns and in prose. */
  symbol: string;
  dimension: string;
  /** How mathjs writes it. Currencies and percentages convert to nothing. */
  math?: string;
}

type Row = [dimension: string, symbol: string, math: string | undefined, spellings: string];

/** A plural `s` is understood. A ton is 1,000 kg. */
const UNITS: Row[] = [
  ["mass", "µg", "ug", "μg,mcg,microgram"],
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
  ["area", "mi²", "mi^2", "sq mi,square mile"],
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
  ["power", "mW", "mW", "milliwatt"],
  ["power", "W", "W", "watt"],
  ["power", "kW", "kW", "kilowatt"],
  ["power", "MW", "MW", "megawatt"],
  ["power", "GW", "GW", "gigawatt"],
  ["power", "hp", "hp", "horsepower"],
  ["energy", "J", "J", "joule"],
  ["energy", "kJ", "kJ", "kilojoule"],
  ["energy", "MJ", "MJ", "megajoule"],
  ["energy", "GJ", "GJ", "gigajoule"],
  ["energy", "mWh", "mWh", "milliwatt hour"],
  ["energy", "Wh", "Wh", "watt hour"],
  ["energy", "kWh", "kWh", "kilowatt hour"],
  ["energy", "MWh", "MWh", "megawatt hour"],
  ["energy", "GWh", "GWh", "gigawatt hour"],
  ["energy", "BTU", "BTU", ""],
  ["speed", "m/s", "m/s", "mps,metres per second,meters per second"],
  ["speed", "km/h", "km/h", "kph,kmh,kmph,km/hr,kilometres per hour,kilometers per hour"],
  ["speed", "mph", "mi/h", "miles per hour"],
  ["pressure", "Pa", "Pa", "pascal"],
  ["pressure", "hPa", "hPa", "hectopascal,mbar,millibar"],
  ["pressure", "kPa", "kPa", "kilopascal"],
  ["pressure", "MPa", "MPa", "megapascal"],
  ["pressure", "mmHg", "mmHg", ""],
  ["pressure", "bar", "bar", ""],
  ["pressure", "psi", "psi", ""],
  ["voltage", "V", "V", "volt"],
  ["data", "bytes", "B", "byte"],
  ["data", "kB", "kB", "kilobyte"],
  ["data", "MB", "MB", "megabyte"],
  ["data", "GB", "GB", "gigabyte"],
  ["data", "TB", "TB", "terabyte"],
  ["data", "KiB", "KiB", "kibibyte"],
  ["data", "MiB", "MiB", "mebibyte"],
  ["data", "GiB", "GiB", "gibibyte"],
  ["data", "TiB", "TiB", "tebibyte"],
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

/** Units only after a number. Elsewhere these are ordinary words and letters, as in a header `crushed_stone`. */
const AFTER_A_NUMBER: Row[] = [
  ["temperature", "°C", "degC", "c,° c,ºc"],
  ["temperature", "°F", "degF", "f,° f,ºf"],
  ["mass", "stone", "stone", ""],
  ["length", "nmi", "1852 m", "nautical mile"],
  ["area", "cm²", "cm^2", "cm2,sq cm,square centimetre,square centimeter"],
  ["area", "yd²", "yd^2", "sq yd,square yard"],
  ["area", "inch²", "inch^2", "square inch,square inches"],
  ["volume", "cm³", "cm^3", "cm3,cc,cubic centimetre,cubic centimeter"],
  ["volume", "fl oz", "floz", "fluid ounce"],
  ["volume", "cup", "cup", ""],
  ["volume", "pt", "pint", "pint"],
  ["volume", "qt", "quart", "quart"],
  ["speed", "knots", "1.852 km/h", "knot"],
  ["energy", "kcal", "4184 J", "kilocalorie"],
  ["pressure", "atm", "atm", "atmosphere"],
  ["force", "N", "N", "newton"],
  ["force", "kN", "kN", "kilonewton"],
  ["current", "A", "A", "amp,ampere"],
  ["resistance", "Ω", "ohm", "ohm"],
  ["data", "bits", "b", "bit"],
  ["data", "Mbit", "Mb", "megabit"],
  ["data", "Gbit", "Gb", "gigabit"],
];

/** Spellings that would fold into another unit: megagrams, megalitres, millipascals and bits, and a verb that is no plural. */
const FALSE_FRIENDS = /^(?:Mg|ML|Mm|[MGT]b|mJ|mPa|[Hh]as|HAS)$/;

function readerOf(rows: Row[]): (text: string) => UnitInfo | undefined {
  const bySymbol = new Map<string, UnitInfo>();
  const bySpelling = new Map<string, UnitInfo>();
  for (const [dimension, symbol, math, spellings] of rows) {
    const unit = { symbol, dimension, math };
    bySymbol.set(symbol, unit);
    // One letter means a unit only in its own case: "k" is a thousand, and "M" a million.
    const own = symbol.length > 1 ? [symbol.toLowerCase()] : [];
    for (const spelling of [...own, ...spellings.split(",").filter(Boolean)]) bySpelling.set(spelling, unit);
  }
  return (text) => {
    if (FALSE_FRIENDS.test(text.trim())) return undefined;
    const spelling = text
      .toLowerCase()
      .replace(/[\s_-]+/g, " ")
      .trim();
    const singular = spelling.length > 2 ? spelling.replace(/s$/, "") : spelling;
    return bySymbol.get(text.trim()) ?? bySpelling.get(spelling) ?? bySpelling.get(singular);
  };
}

/** The unit that the whole of `text` spells, as in `kg`, `Tonnes` or `cubic yds`. It loads no library. */
export const readUnit = readerOf(UNITS);

/** As `readUnit`, for text that follows a number. */
export const readAmountUnit = readerOf([...UNITS, ...AFTER_A_NUMBER]);

export const isCurrency = (text: string): boolean => readUnit(text)?.dimension === "money";

export const UNIT_SYMBOLS = UNITS.map(([, symbol]) => symbol);
