from streamlit.testing.v1 import AppTest


def page():
    from pltool._ui.fairness import fairness_page

    fairness_page()


def test_each_source_of_data_has_its_own_columns_under_its_menu():
    app = AppTest.from_function(page, default_timeout=120).run()

    def labelled(widgets, label):
        (widget,) = (each for each in widgets if each.label == label)
        return widget

    def groups_of(source):
        labelled(app.selectbox, "Data").select(source).run()
        assert not app.exception
        return [each.value for each in app.multiselect if each.label == "Groups"]

    assert groups_of("German credit") == [["sex"]]
    assert [each.label for each in app.sidebar.selectbox][1:4] == ["Data", "Label", "Rule"]
    labelled(app.multiselect, "Groups").set_value(["housing"]).run()
    assert groups_of("Your own table") == []
    assert groups_of("German credit") == [["housing"]]
