from io import StringIO

import pytest

import pokerphysics as pp
from pokerphysics import InputError
from pokerphysics._readers import Options, read_payouts


@pytest.mark.parametrize(
    "text",
    [
        "5000\n3000\n1000\n1000\n1000",
        "$5,000\n$3,000\n$1,000\n$1,000\n$1,000\nTotal: $11,000",
        "5 000 €\n3 000 €\n1 000 €\n1 000 €\n1 000 €",
        "5000,3000,1000,1000,1000",
        "Prizes: $5,000, $3,000, $1,000, $1,000, $1,000",
        "5k 3k 1k 1k 1k",
        'Place,Prize\n1,"$5,000"\n2,"$3,000"\n3-5,"$1,000"\nTotal,"$11,000"',
        "Platz;Gewinn\n3.-5.;1.000 €\n2.;3.000 €\n1.;5.000 €",
        "Place,%,Prize\n1st,45.5%,5000\n2nd,27.3%,3000\n3rd to 5th,9.1%,1000",
        "Rank,Player,Chips,Payout\n1,A,9,5000\n2,B,8,3000\n3,C,7,1000\n4,D,6,1000\n5,E,5,1000",
        "1\t5000\n2\t3000\n3–5\t1000",
        "1,5000\n2,3000\n3-5,1000",
        "Payouts\n1st place: $5,000 (45%)\n2nd place: $3,000 (27%)\n3rd-5th: $1,000 each",
        "Place Prize\n1 5,000\n2 3,000\n3 - 5 1,000",
        "1. 5000\n2. 3000\n3-5 - 1000",
        '{"stacks": [900, 500], "payouts": [5000, 3000, 1000, 1000, 1000]}',
        '{"1": 5000, "2": 3000, "3-5": 1000}',
    ],
)
def test_payouts_as_people_save_them(text):
    reading = read_payouts(StringIO(text), Options())
    assert (reading.logged().tolist(), reading.unit) == (
        [5000, 3000, 1000, 1000, 1000],
        "in prizes",
    )


PUBLISHED = {
    "first and last places": [
        "From,To,Prize\n1,1,900\n2,2,520\n3,5,140",
        "Rank from;Rank to;Payout\n1;;900\n2;;520\n3;5;140",
        "De,À,Gain\n1,1,900\n2,2,520\n3,5,140",
        "1\t1\t900\n2\t2\t520\n3\t5\t140",
        "Up to place,Prize\n1,900\n2,520\n5,140",
        '[{"amount": 900, "maxRank": 1, "minRank": 1}, {"amount": 520, "maxRank": 2, "minRank": 2},'
        ' {"amount": 140, "maxRank": 5, "minRank": 3}]',
    ],
    "winners": [
        "Winners,Prize\n1,900\n1,520\n3,140",
        "Prize each,# of players,Total\n900,1,900\n520,1,520\n140,3,420",
        "Tier,Count,Payout\n1,1,900\n2,1,520\n3,3,140",
        "Place,Players,Prize\n1st,1,900\n2nd,1,520\n3rd-5th,3,140",
        "Place,Winner,Prize\n1,Ann,900\n2,Bob,520\n3-5,others,140",
        "Players paid,Amount\n1,900\n1,520\n3,140",
        "1 winner: $900\n1 winner: $520\n3 winners: $140",
        "1 x $900\n1 x $520\n3 x $140",
        "$900, $520, $140 x 3",
    ],
    "bounties": [
        "1st: $1,040 (including $140 in bounties)\n2nd: $600 incl. $80 bounty\n3rd-5th: $140",
        "1st $900 + $140 in bounties\n2nd $520 (+ 2 bounties)\n3rd-5th $140",
        'Place,Prize\n1,"$1,040 (incl. $140 bounties)"\n2,$520\n3-5,$140',
        "Place,Prize,Bounty prize,Total\n1,900,140,1040\n2,520,80,600\n3-5,140,0,140",
        "Place,Winnings,of which bounties\n1,1040,140\n2,600,80\n3-5,140,0",
        "Place,Winnings incl. bounties,Bounties\n1,1040,140\n2,600,80\n3-5,140,",
    ],
    "names": [
        "1st Player A (Canada) $900\n2nd Player B (Spain) $520\n3rd-5th three others $140",
        "1. ace99, Canada, $900\n2. 2pac, Spain, $520\n3.-5. Cy 3, Peru, $140",
        "1 Player 1 900\n2 Player 2 520\n3-5 Player 3 140",
        "1st - Ann - 900\n2nd - Bob - 520\n3rd - 5th - 140",
        "Place Player Prize\n1 Ann Lee $900\n2 Bob $520\n3 Cy $140\n4 Di $140\n5 Ed $140",
        "1: Ann (Lyon), 900 EUR (41%)\n2: Bob (Nice), 520 EUR (24%)\n3-5: others, 140 EUR",
    ],
    "steps": [
        '{"name": "weekly", "chips": 50000, "prizes": {"1": 900, "2": 520, "3": 140, "5": 140}}',
        '{"structures": [{"name": "a", "prizes": {"5": 140.0, "1": 900.0, "2": 520.0, "3": 140}}]}',
        "Place,Prize\n1,900\n2,520\n3,140\n6,0",
    ],
    "unpaid places": [
        "Place,Prize\n1,900\n2,520\n3-5,140\n6,-\n7,\n8,$0.00\n9,n/a\n10+,",
        "1st $900\n2nd $520\n3rd-5th $140\n6th -\n7th-9th: nothing",
        '{"1": 900, "2": 520, "3-5": 140, "6": null}',
        "900\n520\n140\n140\n140\n0\n-",
    ],
    "one line": [
        "1st $900, 2nd $520, 3rd-5th $140",
        "Payouts: 1st place: 900; 2nd place: 520; 3rd to 5th: 140.",
        "1. 900 € 2. 520 € 3.-5. 140 €",
        "$900 for 1st, $520 for 2nd, $140 for 3rd",
        "1st $900 / 2nd $520\n3rd $140 / 4th $140 / 5th $140",
        "1st,2nd,3rd-5th\n900,520,140",
        "Place,1,2,3,4,5\nPrize,900,520,140,140,140",
    ],
    "titles": [
        "Fri $40 freezeout, 25 players\n1st: $900\n2nd: $520\n3rd-5th: $140\n46 entries paid $40",
        "2024 Club Final $2,000\n25 players, top 20% paid\n1st $900\n2nd $520\n3rd-5th $140",
        "Week 12: $40 rebuy, 25 players\nPlace,Prize\n1,900\n2,520\n3-5,140",
        "Friday $40 freezeout, 25 players\n900\n520\n140\n140\n140",
    ],
    "ordinals": [
        "1er : 900 €\n2ème : 520 €\n3e à 5e : 140 €",
        "1º lugar: R$ 900\n2º lugar: R$ 520\n3º al 5º: R$ 140",
        "1. Platz 900,- €\n2. Platz 520,- €\n3. bis 5. Platz 140,- €",
        "Plaats;Prijs\n1ste;900\n2de;520\n3de-5de;140",
        "1-е место 900\n2-е место 520\n3-5 место 140",
        "Winner: $900\nRunner-up: $520\nThird $140\nFourth $140\nFifth $140",
        "place,prize\n1.0,900.0\n2.0,520.0\n3.0,140.0\n4.0,140.0\n5.0,140.0",
        "Platz;Gewinn\n1,00;900,00\n2,00;520,00\n3-5;140,00",
    ],
}


@pytest.mark.parametrize("text", [text for texts in PUBLISHED.values() for text in texts])
def test_payouts_as_they_are_published(text):
    places = 3 if "for 3rd" in text else 5
    assert pp.read_payouts(StringIO(text)).tolist() == [900, 520, 140, 140, 140][:places]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Place,2-9,10-19,20+\n1,70%,50%,45%\n2,30%,30%,27%\n3,,20%,18%\n4,,,10%", "10-19"),
        ("20+,10-19,Place,Note\n45%,50%,1,\n27%,30%,2,\n18%,20%,3,\n10%,,4,bubble", "10-19"),
        ("Payouts\nPlace,9,18,27\n1,70,50,45\n2,30,30,27\n3,-,20,18\n4,-,-,10", "18"),
        ("Finish\t6 players\t12 players\n1st\t70\t50\n2nd\t30\t30\n3rd\t\t20", "12 players"),
        ("Entries,1st,2nd,3rd,4th\n2-9,70%,30%\n10-19,50%,30%,20%\n20+,45%,27%,18%,10%", "10-19"),
    ],
)
def test_a_column_or_a_row_for_each_size_of_field(text, column):
    assert pp.read_payouts(StringIO(text), column).tolist() == [50, 30, 20]
    with pytest.raises(InputError, match=f"'{column}'.*column="):
        pp.read_payouts(StringIO(text))


@pytest.mark.parametrize(
    "text",
    ["Place,Percent\n1,53.125\n2,46.875", "1st 53.125%\n2nd 46.875%", "53,125 %\n46,875 %"],
)
def test_a_percentage_has_no_thousands(text):
    assert pp.read_payouts(StringIO(text)).tolist() == [53.125, 46.875]


def test_lines_pasted_into_a_worksheet(workbook):
    lines = [["Friday $40 freezeout"], ["1st Ann $900, 2nd Bob $520"]]
    assert pp.read_payouts(workbook(Sheet=lines)).tolist() == [900, 520]


@pytest.mark.parametrize(
    "text",
    [
        "50%\n25%\n12.5%\n12.5%",
        "50%, 25%, 12.5%, 12.5%",
        "50%/25%/12.5%/12.5%",
        "1st 50 %\n2nd 25 %\n3rd-4th 12,5 %",
        "Place,Percent\n1,50\n2,25\n3-4,12.5",
    ],
)
def test_percentages(text):
    reading = read_payouts(StringIO(text), Options())
    assert (reading.value.tolist(), reading.unit) == ([50, 25, 12.5, 12.5], "%")


@pytest.mark.parametrize(
    ("text", "prizes"),
    [("500,300,200", [500, 300, 200]), ("1,500", [1500]), ("1 500\n2 300", [500, 300])],
)
def test_digits_that_may_be_one_number(text, prizes):
    assert read_payouts(StringIO(text), Options()).value.tolist() == prizes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Place,Prize\n1,500\n3,100", "line 3: place 3 comes where place 2 is due"),
        ("Place,Prize\n1,500\n2-4,100\n4-6,50", "line 4: place 4"),
        ("Place,Prize\n1,500\n2-Mar,100", "line 3: '2-Mar' is no place"),
        ("Place,Prize\n1,500\n2-9999999,1", "line 3: .*no place"),
        ("Place,Prize\n1,500\n2,\n3,100", "line 3: it has no prize"),
        ("Place,Prize\n1,500\n2,ticket", "line 3"),
        ("From,To,Prize\n1,1,500\n2,4,100\n4,6,50", "line 4: place 4"),
        ("Place,2-9,10-19\n1,100%,50%\n2,,30%\n3,,15%\n4,,3%\n5,,2%", "'2-9', '10-19' .*column="),
        ("1st $640 ($140 bounty)\n2nd $380", "line 1: .*without bounties"),
        ("1st $640 including bounties\n2nd $380", "line 1: .*without bounties"),
        ("1st $640 (incl. 7 bounties)\n2nd $380", "line 1: .*without bounties"),
        ("Place,Prize incl. bounties\n1,640\n2,380", "include bounties"),
        ("Place,Bounties,Total\n1,140,640\n2,80,380", "column="),
        ("1st Ann $500 $140\n2nd Bob $300 $80", "line 1: .*may each be the prize"),
        ("46.875\n28.125\n15.625\n9.375", "a percentage or thousands"),
        ("1st $640 ($500 + $140 bounty)\n2nd $380", "line 1: .*without bounties"),
        ("1st $640\n2nd $380\nAll prizes include bounties", "include bounties"),
        ("Place,Winnings,Bounties\n1,640,140\n2,380,80", "may include the bounties"),
        ('[{"place": 1, "prize": 500}, {"place": 3, "prize": 300}]', "place 2 is due"),
        ("Winners,Prize\n#REF!,700\n2,400", "line 2"),
        ("1st Ann $4, 100\n2nd Bob $2, 650", "line 1: a comma splits"),
        ("200\n300\n500", "line 2: the prizes rise"),
        ("Place,Prize\n1,500\n3,100\n4,50\n5,50", "place 2 is due"),
        ("1 x 500\n2 x 100", "two readings"),
        ("Place,Prize\n1,500\n2,-5", "line 3: .*negative"),
        ("1st $500\n2nd a ticket worth 100", "line 2"),
        ("Place,Prize A,Prize B\n1,500,900", "column="),
        ("Payouts\nto be announced", "no prizes"),
    ],
)
def test_what_cannot_be_read_is_refused_by_line(text, message):
    with pytest.raises(InputError, match=message):
        read_payouts(StringIO(text), Options())


@pytest.mark.parametrize(
    "command",
    ["prizes 5 3 2 --runs 10", "forecast sample:wsop_main_structure --players 12 --stack 5k"],
)
def test_commands_choose_a_column_of_payouts(cli, tmp_path, command):
    (file := tmp_path / "payouts.csv").write_text("Place,2-9,10-19\n1,70,50\n2,30,30\n3,,20")
    arguments = [*command.split(), "--payouts", file]
    assert "--payouts-column" in cli.error(*arguments)
    assert cli.json(*arguments, "--payouts-column", "10-19")["payouts"]["rows"] == 3
