"""Each kind of clash, on sentences that have it and on sentences that only look as if they did."""

import pytest

from gpsearch.features.compute import compute_table
from gpsearch.pairs import Pairs

FLAGS = ("negated", "hedged", "opposite", "wrong_number", "wrong_roles", "absolute", "personal")
CASES = {
    "wrong_roles": """
        Peru defeated Spain. | Spain defeated Peru.
        Peru defeated Spain. | Peru was defeated by Spain.
        Peru was defeated by Spain. | Spain was defeated by Peru.
        The dog bites the postman. | The postman bites the dog.
        The lawyer visits the doctor. | The doctor visits the lawyer.
        The old baker quietly paid the young miller. | The young miller paid the old baker.
        Orion Ltd acquired Vega Foods in 2019 for $3 million. | Vega Foods acquired Orion Ltd.
        The bus goes from Leeds to York. | The bus goes from York to Leeds.
        She translated it from Greek into Latin. | She translated it from Latin into Greek.
        Mia is taller than Leo. | Leo is taller than Mia.
        Mia is the mother of Eva. | Eva is the mother of Mia.
        Mia is Eva's teacher. | Eva is Mia's teacher.
        Mia gave a lamp to Leo. | Leo gave a lamp to Mia.
        Mia gave Leo a lamp. | Leo gave Mia a lamp.
        Peru lost to Spain. | Spain lost to Peru.
        The box is on the rug. | The rug is on the box.
        In 2016 Orion bought its small rival Vega, and moved. | Vega bought Orion in 2016.
        The old lake is deeper than the new lake. | The new lake is deeper than the old lake.
        Stress causes insomnia. | Insomnia causes stress.
        The clerk, who was new, thanked the judge. | The judge thanked the clerk.
        The fox was chased by a hound. | The fox chased a hound.
        The nurse hit the guard. | The guard hit the nurse.
        The nurse helped the guard. | The nurse was helped.
        Peru defeated Spain. | Spain defeated Italy.
        Rain fell. Peru defeated Spain. Fans cheered. | Spain defeated Peru.
    """,
    "negated": """
        The gate is locked. | The gate isn't locked.
        The gate is not locked. | The gate is locked.
        The vouchers lapse after a year. | The vouchers never lapse.
        No guest complained. | A guest complained.
        A guest complained. | Nobody complained.
        The mayor denied taking bribes. | The mayor took bribes.
        The rocket failed to reach orbit. | The rocket reached orbit.
        The room comes with a balcony. | The room comes without a balcony.
        Mia passed, and Leo did not. | Leo passed.
        Mia is not rich, but she is happy. | Mia is rich but not happy.
        The mill no longer grinds corn. | The mill grinds corn.
        Neither Mia nor Leo sang. | Leo sang.
        Dogs are not allowed. Cats are allowed. | Dogs are allowed.
        It is not true that the mill closed. | The mill closed.
        There is no evidence that the drug works. | The drug works.
        The shop does not sell stamps. It sells cards. | The shop sells stamps.
        He is there. | He is not there.
    """,
    "hedged": """
        The board might sell the mill. | The board sold the mill.
        The board plans to sell the mill. | The board sold the mill.
        The mill could be sold next year. | The mill was sold.
        The clerk allegedly forged the deed. | The clerk forged the deed.
        If it snows, the pass closes. | The pass closes.
        Did the board sell the mill? | The board sold the mill.
        The drug is possibly harmful. | The drug is harmful.
        The storm is expected to reach the coast. | The storm reached the coast.
        Police suspect that the clerk forged the deed. | The clerk forged the deed.
    """,
    "opposite": """
        Profits at the mill rose last year. | Profits at the mill fell last year.
        Profits increased. | Profits decreased.
        Profits grew. | Profits shrank.
        Prices climbed. | Prices dropped.
        The senate approved the bill. | The senate rejected the bill.
        Peru won the final. | Peru lost the final.
        The shop is open. | The shop is closed.
        The trade is legal. | The trade is illegal.
        Rents fell. | Rents went up.
        Wages rose while rents fell. | Rents rose.
        Wages rose. Rents fell. | Rents rose.
        Peru won the cup, and lost the league. | Peru lost the cup.
        Prices went up. | Prices went down.
        She left before the vote. | She left after the vote.
        They play inside the big old sports hall. | They play outside.
        He signed the deed. | She signed the deed.
        The fare is higher now. | The fare is lower now.
    """,
    "wrong_number": """
        The barn holds 80 sheep. | The barn holds 90 sheep.
        The barn holds 80 sheep and 12 goats. | The barn holds 12 sheep.
        Members pay $4 and guests pay $9. | Members pay $9.
        Mia scored 7, and Leo scored 3. | Mia scored 3.
        The barn holds 80 sheep. The shed holds 20 sheep. | The barn holds 20 sheep.
        The barn holds 80 sheep. | The barn holds more than 90 sheep.
        The barn holds 80 sheep. | The barn holds under 50 sheep.
        The barn holds 80 sheep. | The barn holds more than 80 sheep.
        The barn holds over 80 sheep. | The barn holds fewer than 80 sheep.
        The barn holds 80 sheep. | The barn holds no more than 50 sheep.
        The barn holds 80 sheep. | The barn holds about 200 sheep.
        The deal cost $8m. | The deal cost $8.
        The deal cost £8 million. | The deal cost $8 million.
        The trail is 6 km long. | The trail is 6 miles long.
        The lease lasts 6 months. | The lease lasts 6 years.
        The mill opened in 1921. | The mill opened in 1912.
        The mill opened on 4 May 1921. | The mill opened in 1930.
        The mill opened on 4 May 1921. | The mill opened on 5 May 1921.
        The mill opened in 1921 and closed in 1960. | The mill closed in 1921.
        The mill opened in 1921. | The mill opened before 1900.
        The barn holds up to 80 sheep. | The barn holds 80 sheep.
        She has one son. | She has three sons.
        She has two small sons. | She has three sons.
        She came second in the race. | She came third in the race.
        Sales rose by 5%. | Sales rose by 15 percent.
        The shop opens at 9:00. | The shop opens at 10:30.
        The shop opens at nine. | The shop opens at ten.
        The barn holds up to 80 sheep. | The barn holds at least 80 sheep.
    """,
    "absolute": """
        Some swans are black. | All swans are black.
        Most swans are white. | All swans are white.
        The shop sells stamps. | The shop sells only stamps.
        The bus is sometimes late. | The bus is always late.
    """,
    "personal": "Otters eat fish. | I know that otters eat fish.",
    None: """
        Peru defeated Spain. | Spain was defeated by Peru.
        Spain was narrowly defeated by Peru. | Peru defeated Spain.
        A flute is being played by a girl. | A girl is playing a flute.
        Mia and Leo painted the fence. | Leo and Mia painted the fence.
        The shop sells tea, jam and soap. | The shop sells soap, jam and tea.
        Mia married Leo. | Leo married Mia.
        Mia danced with Leo. | Leo danced with Mia.
        Lima is the capital of Peru. | The capital of Peru is Lima.
        Lima is the capital of Peru. | Peru's capital is Lima.
        Mia is Eva's teacher. | Mia is the teacher of Eva.
        Mia gave Leo a lamp. | Mia gave a lamp to Leo.
        The bus goes from Leeds to York. | The bus goes to York from Leeds.
        On Monday Mia painted the fence. | Mia painted the fence on Monday.
        The novel, written by Eva, won a prize. | Eva wrote the novel.
        The nurse helped the guard. | The guard was helped.
        Mia opened the door. | The door opened.
        Peru defeated Spain. Spain defeated Peru. | Spain defeated Peru in it.
        The gate is not locked. | The gate isn't locked.
        No guest complained. | The guests did not complain.
        The shop is not open. | The shop is closed.
        The shop is closed. | The shop is not open.
        Leo is not singing. Mia is singing a song. | Mia is singing.
        Mia sang, but Leo did not dance. | Mia sang.
        A man who is not tall plays the flute. | A man plays the flute.
        A man without a hat is playing the flute. | A man is playing the flute.
        Mia not only sang but danced. | Mia sang.
        Mia did not sing and Leo danced. | Leo danced.
        The rocket did not fail to reach orbit. | The rocket reached orbit.
        The board might sell the mill. | The board may sell the mill.
        The board sold the mill, and may sell the farm. | The board sold the mill.
        The board sold the mill in May. | The board sold the mill.
        The board sold the mill. | The board may have sold the mill.
        Profits rose and costs fell. | Costs fell.
        A man in a coat looks at the sea and then goes out. | A man in a coat looks at the sea.
        The barn holds 80 sheep and 12 goats. | The barn holds twelve goats.
        Members pay $4 and guests pay $9. | Guests pay 9 dollars.
        The barn holds 80 sheep. | The barn holds more than 50 sheep.
        The barn holds 80 sheep. | The barn holds at least 80 sheep.
        The barn holds 80 sheep. | The barn holds no more than 90 sheep.
        The barn holds 80 sheep. | The barn holds less than 100 animals.
        The barn holds 78 sheep. | The barn holds about 80 sheep.
        The barn holds over 80 sheep. | The barn holds more than 50 sheep.
        The trail is 2 km long. | The trail is 2,000 metres long.
        The lease lasts 18 months. | The lease lasts over one year.
        The mill opened on 4 May 1921 with six looms. | The mill opened in 1921.
        The mill opened in 1921 and closed in 1960. | The mill closed in 1960.
        The mill opened in 1921. | The mill opened before 1930.
        The mill opened in 1921. In 1960, the mill was sold. | The mill was sold in 1960.
        Rents rose and then fell. | Rents fell.
        Peru won the cup, and lost the league. | Peru lost the league.
        Rents decreased. | Rents went down.
        Members can borrow maps. | You can borrow maps.
        All swans swim. | Most swans swim.
        I keep otters. | I keep animals.
    """,
}
PAIRS = [
    (flag, *line.strip().split(" | ")) for flag, lines in CASES.items() for line in lines.strip().split("\n")
]


@pytest.fixture(scope="module")
def raised():
    _, texts, hypotheses = map(list, zip(*PAIRS, strict=True))
    table = compute_table(
        Pairs(list(map(str, range(len(texts)))), texts, hypotheses, [""] * len(texts)), FLAGS
    )
    return {
        pair: [flag for flag, value in zip(FLAGS, row, strict=True) if value]
        for pair, row in zip(PAIRS, table.values, strict=True)
    }


@pytest.mark.parametrize("flag", FLAGS)
def test_a_clash_raises_its_flag(flag, raised):
    assert [pair for pair, flags in raised.items() if pair[0] == flag and flag not in flags] == []


def test_an_entailed_hypothesis_raises_none(raised):
    assert {pair: flags for pair, flags in raised.items() if pair[0] is None and flags} == {}
