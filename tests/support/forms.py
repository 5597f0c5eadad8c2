"""A form as a browser holds it: read from a page's HTML, and posted back whole."""

from html.parser import HTMLParser


class OpenForm(HTMLParser):
    """The page's longest form that posts. `fields` has what a browser would send."""

    def __init__(self, client, address, response=None):
        super().__init__()
        self.client, self.address = client, address
        self.response = response or client.get(address)
        self._forms, self._current, self._textarea, self._select = [{}], {}, None, None
        self.feed(self.response.text)
        self.fields = max(self._forms, key=len)

    def __getitem__(self, name):
        return "\n".join(self.fields.get(name, []))

    @property
    def text(self):
        return self.response.text

    @property
    def is_saved(self):
        return self.response.status_code == 302

    def save(self, changes=None):
        """None switches a field off."""
        fields = {**self.fields, **(changes or {})}
        sent = {name: value for name, value in fields.items() if value is not None}
        return OpenForm(self.client, self.address, self.client.post(self.address, sent))

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = None if "disabled" in attrs else attrs.get("name")
        if tag == "form":
            self._current = {}
            if attrs.get("method") == "post":
                self._forms.append(self._current)
        elif tag == "option" and "selected" in attrs and self._select:
            self._current.setdefault(self._select, []).append(attrs["value"])
        elif tag == "select":
            self._select = name
        elif tag == "textarea" and name:
            self._textarea = self._current[name] = [""]
        elif tag == "input" and name:
            is_switch = attrs.get("type") in ("checkbox", "radio")
            if "checked" in attrs or not is_switch:
                value = attrs.get("value", "on" if is_switch else "")
                self._current.setdefault(name, []).append(value)

    def handle_data(self, data):
        if self._textarea:
            self._textarea[0] += data

    def handle_endtag(self, tag):
        if tag == "textarea" and self._textarea:
            self._textarea[0] = self._textarea[0].removeprefix("\n").replace("\n", "\r\n")
            self._textarea = None
