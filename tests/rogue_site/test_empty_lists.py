from django.urls import reverse


def test_an_empty_list_blames_a_search_only_when_there_is_one(admin_client):
    address = reverse("admin:scenarios_scenario_changelist")

    assert "There are no cases yet" in admin_client.get(address).text
    assert "No cases match" in admin_client.get(address, {"q": "lamp"}).text
