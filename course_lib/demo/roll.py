"""The made-up students of the demo."""

from anyascii import anyascii

NAMES = (
    *("Amina Diallo", "Bastien Roux", "Chen Yu", "Daria Kovač", "Émile Lefort", "Farah Haddad"),
    *("Gaël Morvan", "Hana Sato", "Ivo Petrov", "Júlia Serra", "Kofi Mensah", "Léa Marchal"),
)
HandInFile = tuple[str, str, str, bytes | None]  # a name, an address, a file's name and its bytes


def address_of(name: str) -> str:
    return f"{anyascii(name).lower().replace(' ', '.')}@example.org"


def named(assignment: str, contents: list[bytes | None]) -> list[HandInFile]:
    pairs = zip(NAMES, contents, strict=True)
    return [(name, address_of(name), f"{assignment}.ipynb", content) for name, content in pairs]
