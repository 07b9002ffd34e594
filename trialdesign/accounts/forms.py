from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User


class AccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": "Letters, digits and @ . + - _"}


class ColleagueForm(AccountForm):
    is_superuser = forms.BooleanField(
        label="Make them an owner", required=False, help_text="Owners add colleagues and change the library."
    )

    class Meta(AccountForm.Meta):
        fields = ("username", "is_superuser")  # type: ignore[assignment]
