"""What F1 says of the keys."""

KEYS = {
    "Tab, Shift+Tab": "Complete the word, and go through the candidates.",
    "↑ ↓": "Earlier lines that begin with what is typed.",
    "1 2 3": "Answer a pending choice, when the input is empty.",
    "Ctrl+N": "The next turn.",
    "Ctrl+Z, Ctrl+Y": "Undo, redo.",
    "PgUp, PgDn": "Step through the timeline, or scroll a reply.",
    "Esc": "Abandon a roll, close a reply, clear the line, return to the present.",
    "F1": "Help for the verb on the line.",
    "F2": "Make the map large, or hide it.",
    "F3": "Change whose rolls are made with real dice.",
    "Ctrl+Q": "Quit.",
}
