import pytest

from drey.domain.ledger.checkpoints import BadCheckpoint, Checkpoint, VerifierKey, open_checkpoint
from drey.domain.record.signing import ServerKey

KEY, OTHER = ServerKey(bytes(32)), ServerKey(bytes([1]) * 32)
CHECKPOINT = Checkpoint("drey.example/ledger", 12, bytes(range(32)))
NOTE = CHECKPOINT.signed(KEY)


def test_a_checkpoint_opens_with_whichever_trusted_key_signed_it():
    assert open_checkpoint(NOTE, [OTHER.public_key, KEY.public_key]) == (CHECKPOINT, KEY.public_key)


def test_a_witnesss_signature_is_passed_over():
    cosigned = NOTE.replace("\n\n", "\n\n— witness.example AAAAAAAA\n")
    assert open_checkpoint(cosigned, [KEY.public_key])[0] == CHECKPOINT


@pytest.mark.parametrize(
    ("note", "complaint"),
    [
        (NOTE.replace("\n12\n", "\n13\n"), "signature is false"),
        (CHECKPOINT.signed(OTHER), "not signed by a key"),
        (NOTE.replace("drey.example", "else.example"), "not signed by a key"),
        (NOTE.replace("\n12\n", "\n012\n"), "not a checkpoint"),
        (NOTE.removesuffix("\n"), "not a checkpoint"),
        (NOTE.replace("=\n\n— ", "=\n\n- "), "malformed"),
        (NOTE + "no signature\n", "malformed"),
        (Checkpoint("a\x1bb", 1, bytes(32)).signed(KEY), "not a checkpoint"),
        ("<html>", "not a checkpoint"),
    ],
)
def test_anything_else_is_refused(note, complaint):
    with pytest.raises(BadCheckpoint, match=complaint):
        open_checkpoint(note, [KEY.public_key])


def test_a_verifier_key_reads_back_unless_its_id_is_wrong():
    key = VerifierKey("drey.example", KEY.public_key)
    assert VerifierKey.parse(str(key)) == key
    with pytest.raises(ValueError, match="not the verifier key"):
        VerifierKey.parse(str(key).replace("drey", "else"))
