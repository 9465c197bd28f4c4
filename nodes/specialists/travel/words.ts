/** The `source` of each result. */
export const SOURCES = {
  wikivoyage: "Wikivoyage",
  sample: "the bundled sample guide",
  restCountries: "REST Countries",
  atlas: "world-countries",
};

/** A request without one of these words is not about a guide. */
export const GUIDE_TOPIC =
  /\b(?:see(?:ing)?|sights?|sightseeing|attractions?|landmarks?|highlights|visit\w*|(?:to|i|we|you|one) do|activities|eat(?:ing)?|food|dish(?:es)?|foods|cuisine|specialit?ies|specialties|restaurants?|din(?:e|ing|ner)|lunch|breakfast|drinks?|bars|pubs|nightlife|guide|travel\w*|touris\w+|trips?|itinerar\w+|holidays?|vacations?|museums?|wikivoyage)\b/i;

export const COUNTRY_TOPIC =
  /\b(?:countr(?:y|ies)|capitals?|currenc(?:y|ies)|money|languages?|speak|spoken|border\w*|neighbou?r\w*|population|people live|inhabitants|area|how (?:big|large)|time ?zones?|driv\w+|code|continent|facts)\b/i;
