"""A page's elements as Streamlit's."""

from collections.abc import Callable, Iterable
from typing import Any, Literal
from urllib.parse import parse_qsl

import streamlit as st

from pltool._pages import elements as el
from pltool._ui.lesson_components import show_html
from pltool._ui.navigation import page_file
from pltool._ui.player import show_player
from pltool._ui.previews import offer_slider
from pltool._ui.scripts import script

Slots = dict[str, Any]
"""A container for each slot, by its key."""

_COLUMN_LOOKS: dict[str, dict[str, Any]] = {
    "close": {},
    "level": {"vertical_alignment": "center"},
    "apart": {"gap": "medium"},
    "wide": {"gap": "large"},
    "cards": {"border": True},
}


def bound(key: str, shown: Any, report: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show a value and report changes to it."""
    st.session_state[key] = shown
    return {"key": key, "on_change": lambda: report(st.session_state[key])}


def draw(elements: Iterable[el.Element], in_row: bool = False) -> Slots:
    slots: Slots = {}
    for element in elements:
        match element:
            case el.Grid():
                _grid(element)
            case el.Widget():
                _widget(element)
            case el.Button():
                _button(element)
            case el.Download(name, title, write):
                st.download_button(title, write, name, on_click="ignore")
            case el.Text():
                _text(element, in_row)
            case el.Link(title=title, page=page, query=query, small=small):
                label = f":small[{title}]" if small else title
                st.page_link(page_file(page), label=label, query_params=query)
            case el.Jump(key, title, query, primary):
                kind: Literal["primary", "secondary"] = "primary" if primary else "secondary"
                st.button(title, key, type=kind, on_click=st.query_params.from_dict, args=(query,))
            case el.Prose(key, html, on_choice, jumps):
                show_html(html, key, _jump if jumps else on_choice)
            case el.Figure():
                show_player(element)
            case el.Group():
                _group(element)
            case el.Columns(columns=columns, shares=shares, look=look):
                places = st.columns(shares or len(columns), **_COLUMN_LOOKS[look])
                for place, column in zip(places, columns, strict=True):
                    with place:
                        draw(column)
            case el.Folder():
                _folder(element)
            case el.Item():
                _item(element)
            case el.Slot(key):
                slots[key] = st.container()
    return slots


def _jump(query: str) -> None:
    st.query_params.from_dict(dict(parse_qsl(query)))


def _widget(widget: el.Widget) -> None:
    common: dict[str, Any] = {
        "label": widget.title,
        "help": widget.help or None,
        "disabled": widget.disabled,
        **bound(widget.key, widget.value, widget.on_change),
    }
    if isinstance(widget, el.Choice):
        common |= {"options": list(widget.options), "format_func": widget.options.get}
    match widget:
        case el.Slider():
            st.select_slider(**common)
            offer_slider(widget)
        case el.Menu(placeholder=placeholder, searchable=searchable):
            search: Literal["fuzzy"] | None = "fuzzy" if searchable else None
            st.selectbox(**common, placeholder=placeholder, filter_mode=search)
        case el.Switch():
            st.segmented_control(**common, required=True)
        case el.Several(placeholder=placeholder, most=most):
            st.multiselect(**common, placeholder=placeholder, max_selections=most)
        case el.Toggle():
            st.toggle(**common)
        case el.TextBox(placeholder=placeholder, shows_title=shows_title):
            title: Literal["visible", "collapsed"] = "visible" if shows_title else "collapsed"
            st.text_input(**common, placeholder=placeholder or None, label_visibility=title)
        case el.TextArea():
            st.text_area(**common, height=360)
        case el.CountBox(most=most, placeholder=placeholder):
            st.number_input(**common, min_value=0, max_value=most, placeholder=placeholder)


def _grid(grid: el.Grid) -> None:
    def latest() -> dict[str, Any]:
        return st.session_state.get(grid.key, {}).get("edit") or {"revision": 0}

    st.markdown(f":small[{grid.title}]", help=grid.help)
    data = {
        "title": grid.title,
        "rows": grid.value,
        "revision": latest()["revision"],
        "mostRows": grid.most_rows,
        "mostColumns": grid.most_columns,
    }
    script("grid")(
        key=grid.key,
        data=data,
        on_edit_change=lambda: grid.on_change(latest().get("rows", grid.value)),
    )


def _button(button: el.Button) -> None:
    title = f":small[{button.title}]" if button.look == "small" else button.title
    look: Literal["secondary", "tertiary"] = "secondary" if button.look == "plain" else "tertiary"
    if button.confirmation:
        with st.popover(title, type=look):
            st.button(button.confirmation, button.key, on_click=button.on_click)
        return
    st.button(
        title,
        button.key,
        help=button.help or None,
        on_click=button.on_click,
        type=look,
        disabled=button.disabled,
    )


def _text(text: el.Text, in_row: bool) -> None:
    if text.look == "plain":
        st.markdown(text.markdown, anchors=False, width="content" if in_row else "auto")
    elif text.look == "caption":
        st.caption(text.markdown, width="content" if in_row else "stretch")
    else:
        {"info": st.info, "warning": st.warning, "error": st.error}[text.look](text.markdown)


def _group(group: el.Group) -> None:
    with st.container(
        key=group.key or None,
        horizontal=group.row,
        vertical_alignment="center" if group.row else "top",
        gap="xsmall" if group.tight else "small",
    ):
        draw(group.children, group.row)


def _folder(folder: el.Folder) -> None:
    turning: Callable[[], None] | Literal["ignore"] = folder.on_turn or "ignore"
    expander = st.expander(folder.title, key=folder.key or None, on_change=turning, type="compact")
    if expander.open is not False:
        with expander:
            draw(folder.content())


def _item(item: el.Item) -> None:
    # Not an expander, which starts afresh and drops the focus whenever its title changes.
    with st.container(border=True, key=f"item-{item.key}"):
        st.button(
            item.title,
            f"fold-{item.key}",
            icon=f":material/keyboard_arrow_{'down' if item.open else 'right'}:",
            type="tertiary",
            width="stretch",
            on_click=item.on_turn,
            args=(not item.open,),
        )
        if item.open:
            draw(item.content())
