from playwright.sync_api import expect

from tests.support import listed, save


def test_a_catalogue_is_tried_mapped_imported_and_undone(
    window, library, photos, without_models, own_server, tmp_path
):
    save(photos / "a.jpg", 1)
    library.add(photos)
    (path := tmp_path / "plates.csv").write_text("file;Taken\na.jpg;01/02/1891\nlost.jpg;1892")
    window.open(own_server)
    page = window.page
    window.open_library("Catalogue")
    with page.expect_file_chooser() as chooser:
        window.button("Import a catalogue…").click()
    chooser.value.set_files(path)
    dialog = page.get_by_role("dialog", name="Import a catalogue")
    expect(dialog.get_by_label("Files are named in")).to_have_value("file")
    dialog.get_by_text("Records without a file").click()
    expect(dialog).to_contain_text("row 3 lost.jpg")

    dialog.get_by_label("Field for Taken").fill("date")
    page.keyboard.press("Tab")
    dialog.get_by_label("Read 01/02/1891 as").select_option("1 February")
    expect(dialog).to_contain_text("Settled")
    window.expect_accessible()
    dialog.get_by_role("button", name="Import", exact=True).click()
    expect(dialog).to_contain_text("Imported.")
    assert listed(library, "date:1891-02-01") == ["a.jpg"]
    dialog.get_by_role("button", name="Undo").click()
    expect(dialog).to_contain_text("The import is undone.")
    assert listed(library, "date:1891") == []
