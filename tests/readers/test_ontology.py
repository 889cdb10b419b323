from io import StringIO

from forms import file

from ppilib import (
    read_annotations,
)


def test_an_ontology_replaces_old_ids_and_is_recorded():
    stanzas = {
        11: "is_a: GO:0008150",
        12: "is_a: GO:0000011",
        13: "is_obsolete: true\nreplaced_by: GO:0000012",
        14: "is_obsolete: true",
    }
    obo = "".join(
        f"[Term]\nid: GO:{n:07}\nname: t{n}\nnamespace: biological_process\n{tags}\n\n"
        for n, tags in stanzas.items()
    )
    found = read_annotations(file("A1,GO:0000013", "B1,GO:0000014"), obo=StringIO(obo), aspect="P")
    assert found.to_dict("index") == {"A1": {"GO:0000011": True, "GO:0000012": True}}
    assert found.attrs["parents"] == {"GO:0000011": (), "GO:0000012": ("GO:0000011",)}
    assert found.attrs["aspects"] == dict.fromkeys(found, "P")
    assert found.attrs["left_out"] == {"obsolete terms": 1}
    assert (~found).attrs["parents"] is found.attrs["parents"]
