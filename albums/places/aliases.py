"""Everyday names of places that GeoNames lacks, or hides among airport codes and ordinary words. All are folded."""

COUNTRIES = {
    "AE": ["uae", "emirates"],
    "AX": ["aland", "ahvenanmaa"],
    "BA": ["bosnia"],
    "BR": ["brasil"],
    "CD": ["congo", "drc", "dr congo"],
    "CG": ["congo"],
    "CH": ["schweiz", "suisse"],
    "CI": ["cote divoire"],
    "CV": ["cape verde"],
    "CZ": ["czech republic"],
    "DE": ["deutschland"],
    "DK": ["danmark"],
    "ES": ["espana"],
    "FK": ["falklands"],
    "FO": ["faroes"],
    "GB": ["uk", "u k", "britain", "great britain"],
    "IE": ["eire", "republic of ireland"],
    "IT": ["italia"],
    "KR": ["korea"],
    "MK": ["macedonia"],
    "MM": ["burma"],
    "MO": ["macau"],
    "NL": ["holland", "nederland"],
    "NO": ["norge"],
    "NZ": ["nz", "aotearoa"],
    "PS": ["palestine"],
    "RU": ["russian federation"],
    "SE": ["sverige"],
    "SJ": ["svalbard"],
    "SZ": ["swaziland"],
    "TL": ["east timor"],
    "TR": ["turkiye"],
    "TT": ["trinidad"],
    "US": ["usa", "us", "u s", "u s a", "america", "united states of america"],
    "VA": ["vatican city"],
    "VN": ["viet nam"],
}

# Parts of the world beside the continents, with their countries' codes.
AREAS = {
    "balkans": "AL BA BG HR ME MK RS XK",
    "baltics": "EE LT LV",
    "caribbean": "AG AI AW BB BL BQ BS CU CW DM DO GD GP HT JM KN KY LC MF MQ MS PR SX TC TT VC VG VI",
    "central america": "BZ CR GT HN NI PA SV",
    "middle east": "AE BH EG IL IQ IR JO KW LB OM PS QA SA SY YE",
    "scandinavia": "DK NO SE",
    "southeast asia": "BN ID KH LA MM MY PH SG TH TL VN",
}

# The territories that GeoNames lists as countries, by the code of their state.
TERRITORIES = {
    "AU": "CC CX HM NF",
    "CN": "HK MO",
    "DK": "FO GL",
    "FI": "AX",
    "FR": "BL GF GP MF MQ NC PF PM RE TF WF YT",
    "GB": "AI BM FK GG GI GS IM IO JE KY MS PN SH TC VG",
    "NL": "AW BQ CW SX",
    "NO": "BV SJ",
    "NZ": "TK",
    "US": "AS GU MP PR UM VI",
}

# By country code and the name in GeoNames.
TOWNS = {
    ("BR", "Rio de Janeiro"): ["rio"],
    ("CN", "Beijing"): ["peking"],
    ("DE", "Frankfurt am Main"): ["frankfurt"],
    ("DE", "Köln"): ["cologne"],
    ("IN", "Bengaluru"): ["bangalore"],
    ("IN", "Chennai"): ["madras"],
    ("IN", "Kolkata"): ["calcutta"],
    ("IN", "Mumbai"): ["bombay"],
    ("MM", "Yangon"): ["rangoon"],
    ("US", "Las Vegas"): ["vegas"],
    ("US", "Los Angeles"): ["la", "l a"],
    ("US", "New York City"): ["new york", "nyc"],
    ("US", "Philadelphia"): ["philly"],
    ("US", "San Francisco"): ["sf"],
    ("US", "Washington"): ["dc", "washington dc", "washington d c"],
    ("VN", "Ho Chi Minh City"): ["saigon"],
}

REGIONS_THAT_ARE_WORDS = {"wales"}

# Where the adjective is not simply the start of the country's name with -n, -an, -ian, -ese or -i.
ADJECTIVES = {
    "belgian": "belgium", "british": "britain", "czech": "czechia", "danish": "denmark", "dutch": "netherlands",
    "english": "england", "european": "europe", "finnish": "finland", "french": "france", "german": "germany",
    "greek": "greece", "icelandic": "iceland", "irish": "ireland", "norwegian": "norway", "peruvian": "peru",
    "polish": "poland", "portuguese": "portugal", "scottish": "scotland", "spanish": "spain", "swedish": "sweden",
    "swiss": "switzerland", "thai": "thailand", "turkish": "turkey", "welsh": "wales",
}  # fmt: skip
