from typing import Any

from django import forms

from search.library.download import Download
from search.records.number_lists import typed_numbers
from trialdesign.errors import UserError


class SearchForm(forms.Form):
    condition = forms.CharField(
        label="Condition or disease",
        required=False,
        max_length=500,
        widget=forms.TextInput({"placeholder": "prostate cancer"}),
    )
    query = forms.CharField(
        label="Other terms",
        required=False,
        max_length=1000,
        help_text="A drug, sponsor or any other words. AND, OR and quotes work as on ClinicalTrials.gov.",
    )
    limit = forms.TypedChoiceField(
        label="How many",
        choices=[
            (1000, "The newest 1,000"),
            (5000, "The newest 5,000"),
            (20000, "The newest 20,000"),
            ("", "All"),
        ],
        coerce=int,
        empty_value=None,
        initial=5000,
        required=False,
    )
    interventional = forms.BooleanField(label="Interventional trials only", required=False, initial=True)

    def clean(self) -> dict[str, Any] | None:
        if not self.errors and not (self.cleaned_data["condition"] or self.cleaned_data["query"]):
            self.add_error("condition", "Enter a condition or other terms.")
        return super().clean()

    def wanted(self) -> Download:
        return Download(**self.cleaned_data)


class NumbersForm(forms.Form):
    ids = forms.CharField(
        label="NCT numbers",
        max_length=1_000_000,
        help_text="Numbers or links to studies, separated by spaces, commas or lines.",
        widget=forms.Textarea({"rows": 3}),
    )

    def clean_ids(self) -> list[str]:
        try:
            ids = typed_numbers(self.cleaned_data["ids"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        if not ids:
            raise forms.ValidationError("Enter at least one NCT number.")
        return ids

    def wanted(self) -> Download:
        return Download(**self.cleaned_data)
