from playwright.sync_api import expect

from tests.browser.driver import Visitor

TABLE = b"hours;**sleep**;mark\n1;8;52,5\n2;6;55\n3;7,5;64\n4;5;61\n5;8;80\n6;4;69\n"


def test_descent_fits_an_upload_that_no_link_carries(visitor, browser, address):
    page = visitor.open("/descent").page
    visitor.choose("Function", "Least squares on your table")
    file = {"name": "marks.csv", "mimeType": "text/csv", "buffer": TABLE}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("marks.csv: 6 rows")).to_be_visible()
    visitor.choose("Label", "mark")
    visitor.wait_for_picture()
    expect(page.get_by_role("cell", name="hours", exact=True)).to_be_visible()
    with visitor.new_run():
        visitor.choose("Features", "**sleep**")
    page.keyboard.press("Escape")  # An open menu hides the rest of the page from roles.
    expect(page.get_by_role("cell", name="hours", exact=True)).to_have_count(0)
    expect(page.get_by_role("cell", name="**sleep**", exact=True)).to_be_visible()
    assert "marks.csv" not in page.url

    other = Visitor(browser, address)
    other.page.goto(page.url)
    expect(other.page.get_by_text("It must be uploaded again")).to_be_visible()
    assert other.player.count() == 0
    other.page.close()
