"""What a button's words say about it, in the languages that games most often ship in."""

import re
import unicodedata
from collections.abc import Iterable
from enum import Enum
from functools import lru_cache

from pytest_playtest.model import Option


class Sense(Enum):
    """What a button is for, with the words that show it. The first that fits wins."""

    HARMFUL = (
        "quit|exit|delete|erase|wipe|reset|clear data|remove save|uninstall|website|discord|"
        "twitter|github|itch|steam|wishlist|donate|patreon|youtube|feedback|sair|apagar|excluir|"
        "salir|borrar|eliminar|quitter|supprimer|effacer|beenden|loschen|esci|elimina|выход|выити|"
        "удалить|退出|删除|終了|削除|종료|삭제"
    )
    ASIDE = (
        "options|settings|credits|about|help|controls|extras|achievements|main menu|title|restart|"
        "multiplayer|online|host|join|opcoes|configuracoes|creditos|opciones|ajustes|parametres|"
        "optionen|einstellungen|opzioni|настроики|设置|选项|設定|설정"
    )
    CLOSE = (
        "resume|close|x|back|cancel|return|leave|done|goodbye|bye|no|voltar|fechar|cancelar|retomar|"
        "volver|cerrar|atras|reanudar|retour|fermer|annuler|reprendre|zuruck|schliessen|"
        "indietro|chiudi|назад|закрыть|返回|关闭|取消|戻る|閉じる|뒤로|닫기"
    )
    SAVE = "save|save game|salvar|guardar|sauvegarder|speichern|salva|сохранить|保存|セーブ|저장"
    RESUME = (
        "continue|load|continuar|carregar|cargar|continuer|charger|fortsetzen|weiter|laden|"
        "continua|carica|продолжить|загрузить|继续|读取|つづきから|続ける|계속"
    )
    START = (
        "new|play|start|begin|single player|singleplayer|story|campaign|novo|jogar|comecar|iniciar|"
        "nuevo|nueva|jugar|empezar|comenzar|nouvelle|jouer|commencer|neues|spielen|starten|nuova|"
        "gioca|новая|играть|начать|新游戏|开始|はじめから|スタート|시작"
    )
    CONFIRM = (
        "ok|okay|yes|accept|confirm|next|skip|create|empty|retry|try again|respawn|"
        "sim|si|aceitar|aceptar|confirmar|vazio|vacio|oui|valider|ja|да|далее|确定|确认|はい|확인"
    )
    ATTACK = (
        "attack|fight|strike|atacar|ataque|lutar|luchar|attaquer|attaque|angriff|angreifen|attacca|"
        "атака|атаковать|攻击|攻撃|たたかう|こうげき|공격"
    )
    OTHER = ""


_LANGUAGES = {
    "en": "english|ingles",
    "pt": "portugues|portuguese",
    "es": "espanol|spanish|castellano",
    "zh": "中文|chinese|简体|繁體",
    "fr": "francais|french",
    "de": "deutsch|german",
    "it": "italiano|italian",
    "ja": "日本語|japanese",
    "ko": "한국어|korean",
    "ru": "русскии|russian",
    "pl": "polski|polish",
    "tr": "turkce|turkish",
    "nl": "nederlands|dutch",
    "uk": "украінська|ukrainian",
}
# These quit the game on one screen, and leave a shop on another.
_EXITS = frozenset({"exit", "sair", "salir", "esci", "выход", "退出"})
_REFUSALS = (
    "locked|jammed|stuck|sealed|won t|trancado|trancada|cerrado|cerrada|verrouille|verrouillee|"
    "verschlossen|bloccato|заперто|锁|鍵|잠겨"
)
_CROSSES = ("\u00d7", "\u2715", "\u2716")
_OF_THE_GAME = (
    "game|desktop|save|saves|saving|data|progress|file|slot|menu|title|website|discord|steam|"
    "twitter|github|itch|patreon|youtube|jogo|juego|jeu|spiel|gioco"
)
_NOISE = frozenset({"button", "btn"})
_FIRST_IDEOGRAPH = 0x2E80
# A longer text is a sentence, in which "exit" or "no" is just a word.
_LONGEST_COMMAND = 4


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Lower case words without accents or punctuation: "NewGameButton" gives "new game"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", text)
    letters = unicodedata.normalize("NFKD", spaced.casefold())
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(word for word in re.findall(r"[^\W_]+", bare) if word not in _NOISE)


def without_digits(text: str) -> str:
    """The same for two texts that differ only in a count or a time."""
    return re.sub(r"\d+", "", text)


def sense_of(option: Option) -> Sense:
    """What an option is for, by its text or else by its node's name."""
    if option.avoid:
        return Sense.HARMFUL
    if option.text in _CROSSES:
        return Sense.CLOSE
    senses = [_sense_of(option.text), _sense_of(option.name)]
    if option.closes and _EXITS & {*plain(option.text).split(), *plain(option.name).split()}:
        return Sense.CLOSE
    if Sense.HARMFUL in senses and senses[0] is not Sense.CLOSE:
        return Sense.HARMFUL
    return senses[1] if senses[0] is Sense.OTHER else senses[0]


def find(options: Iterable[Option], wanted: str) -> Option | None:
    """The option with this id, text or name; failing that, the first whose text contains it."""
    options = sorted(options, key=lambda option: option.disabled)
    words = plain(wanted)
    exact = (o for o in options if wanted in (o.id, o.text, o.name))
    alike = (o for o in options if words and words in (plain(o.text), plain(o.name)))
    partly = (o for o in options if words and _contains(plain(o.text), words) and not o.avoid)
    return next(exact, None) or next(alike, None) or next(partly, None)


def is_in_character(reply: str) -> bool:
    """Whether a reply such as "Quit my job" speaks of the story, and not of the game itself."""
    words = plain(reply).split()
    return len(words) > 2 and set(_OF_THE_GAME.split("|")).isdisjoint(words)


def is_refusal(text: str) -> bool:
    """Whether a line says that something will not open."""
    return any(_contains(plain(text), word) for word in _REFUSALS.split("|"))


def language_of(option: Option) -> str | None:
    """The code of the language that an option names."""
    for text in (plain(option.text), plain(option.name)):
        for code, names in _LANGUAGES.items():
            if text == code or any(_contains(text, name) for name in names.split("|")):
                return code
    return None


@lru_cache(maxsize=4096)
def _sense_of(text: str) -> Sense:
    words = plain(text)
    if len(words.split()) <= _LONGEST_COMMAND:
        for sense in Sense:
            if any(word and _contains(words, word) for word in sense.value.split("|")):
                return sense
    return Sense.OTHER


def _contains(text: str, phrase: str) -> bool:
    # Chinese, Japanese and Korean put no spaces round a word.
    return phrase in text if ord(phrase[0]) >= _FIRST_IDEOGRAPH else f" {phrase} " in f" {text} "
