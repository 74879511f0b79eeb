"""The words that fill the templates. All are made up."""

from typing import NamedTuple


def _split(phrases: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in phrases.split("|"))


class Event(NamedTuple):
    agent: str
    base: str
    past: str
    participle: str
    patient: str
    paraphrase: str
    """The whole event in other words."""
    opposite: str
    """A past tense that contradicts `past`."""
    rival: str
    """Another thing of the patient's kind."""


EVENTS = tuple(
    Event(*_split(line))
    for line in """\
the jury|praise|praised|praised|the film|the jury commended the movie|criticised|the opera
the farmer|buy|bought|bought|the tractor|the farmer purchased the tractor|sold|the horse
the senate|approve|approved|approved|the budget|the senators backed the budget|rejected|the treaty
the bakery|raise|raised|raised|the price of bread|the bakery made bread more expensive|lowered|the rent
the pilot|start|started|started|the engine|the pilot started up the motor|stopped|the clock
the porter|lock|locked|locked|the gate|the porter secured the gate|unlocked|the window
the lawyer|win|won|won|the appeal|the attorney won the appeal|lost|the election
the crew|load|loaded|loaded|the lorry|the crew loaded the truck|unloaded|the boat
the college|hire|hired|hired|the gardener|the college employed the gardener|fired|the cook
the student|pass|passed|passed|the exam|the pupil passed the examination|failed|the audition
the mechanic|repair|repaired|repaired|the car|the mechanic fixed the vehicle|broke|the bicycle
the editor|shorten|shortened|shortened|the article|the editor made the article shorter|lengthened|the poem
the province|export|exported|exported|the timber|the province sold the wood abroad|imported|the wheat
the diver|find|found|found|the necklace|the diver discovered the jewellery|lost|the helmet
the army|attack|attacked|attacked|the fortress|the troops assaulted the fort|defended|the airport
the nurse|fill|filled|filled|the bottle|the nurse filled up the container|emptied|the bucket
the technician|connect|connected|connected|the cable|the technician plugged in the cable|disconnected|the pump
the judge|allow|allowed|allowed|the protest|the judge permitted the demonstration|forbade|the merger
the builders|widen|widened|widened|the road|the builders broadened the road|narrowed|the canal
the child|remember|remembered|remembered|the song|the kid recalled the tune|forgot|the address
""".splitlines()
)
PEOPLE = _split(
    """Amara Diallo|Viktor Hale|Mei Tanabe|Carlos Rey|Priya Nair|Owen Pryce|Greta Holm|Samir Haddad|Nora|
    Felix|the inspector|the captain|the dentist|the coach|the banker|the reporter|the widow|
    the sheriff"""
)
DIRECTED_VERBS = _split(
    "followed|interviewed|rescued|blamed|trained|replaced|warned|photographed|insulted|invited|betrayed|helped"
)
"""Each is both a past tense and a participle."""
CITIES = _split("Osaka|Quito|Dakar|Tartu|Perth|Calgary|Naples|Pune|Krakow|Denver|Cork|Tunis")
CARGOES = _split("the archive|the gold|the piano|the head office|the prisoner|the exhibition")
CIRCUMSTANCES = _split(
    """last week|on Wednesday|in the autumn|after a short delay|during the strike|in 2003|
    early in the morning|despite the snow|at the end of the month|to everyone's surprise"""
)
ATTRIBUTIONS = _split(
    """, a local newspaper reported|, according to the minutes|, which pleased the neighbours|
    , and the news spread quickly|, ending months of speculation among residents and traders in the old town|
    , two people familiar with the matter told a regional radio station in a lengthy interview"""
)
ENDINGS = _split("in Malta|at short notice|during the long dispute|for the second time|according to custom")
HEDGED = _split(
    "may {base}|could {base}|hoped to {base}|promised to {base}|wanted to {base}|reportedly {past}|"
    "will probably {base}|threatened to {base}"
)
LIGHT_VERBS = (("take", "took"), ("use", "used"), ("get", "got"), ("name", "named"))
NEGATED = _split("did not {base}|never {past}|didn't {base}|failed to {base}|has not {participle}")
COUNTS = tuple(
    _split(line)
    for line in """\
the zoo|the aquarium|keeps|penguins
the east wing|the annexe|contains|beds
the first edition|the reprint|has|pages
the red team|the blue team|scored|points
the orchard|the vineyard|needs|pickers
the morning shift|the night shift|packed|boxes
the charity|the parish|planted|trees
the gallery|the dealer|sold|paintings
""".splitlines()
)
"""Two owners, a verb, and what is counted."""
MEASURES = tuple(
    _split(line)
    for line in """\
the parcel weighs|{} kilograms|{} kg|{} ounces
the tunnel measures|{} metres|{} m|{} feet
the tank holds|{} litres|{} liters|{} gallons
the repairs cost|${} thousand|${},000|${} million
the licence costs|{} dollars|${}|£{}
the lease runs for|{} years|{} yrs|{} weeks
the flight was delayed by|{} minutes|{} min|{} hours
the fund is worth|€{} billion|€{}bn|€{} million
the tax rate is|{} per cent|{}%|{} cents
""".splitlines()
)
"""A statement, its amount, the same amount written otherwise, and the same number in another unit."""
TRENDS = _split("rents|wheat exports|hospital admissions|the birth rate|attendance|the water level|wages")
RISES = _split("increased|climbed|grew|went up|rose")
FALLS = _split("declined|dropped|decreased|went down|fell")
ASIDES = _split(
    """The weather was mild for the season.|A full report is due in December.|
    Several roads were being resurfaced.|The district is known for its cheese.|
    Tourism is the main source of income.|The meeting lasted two hours.|No complaints were received.|
    A spokeswoman declined to comment.|Entry is by appointment.|Lunch is provided.|
    The building dates from 1890.|Volunteers run the shop.|Critics remain doubtful.|Smoking is banned.|
    The records are kept in the basement.|Prices may change next year.|It was raining.|
    Demand is strong.|The nearest station is a short walk away.|About 300 people watched the ceremony.|
    The logo is green.|The scheme is funded by a lottery grant.|Insurance does not apply abroad.|
    The river freezes in winter."""
)
ADDITIONS = _split(
    """and resigned soon afterwards|with the help of a Swiss bank|because of a court order|and won a medal|
    in exchange for shares|during a visit to Canada|to avoid bankruptcy|and later apologised on television"""
)
CHAT = _split(
    """Absolutely! {Claim}|Good question. {Claim}|From the context, {claim}|The source states that {claim}|
    Okay, {claim} Hope that helps.|To summarise, {claim}|Here's what I found: {claim}|
    Based on the article, {claim} Feel free to ask more."""
)
