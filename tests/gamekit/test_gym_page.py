from tests.docs.test_examples import follow


def test_the_example_in_the_manual(tmp_path):
    assert follow("docs/gymnasium.md", tmp_path) == 1
