from django.contrib.auth.views import LogoutView
from django.urls import path

from trialdesign.accounts import views

app_name = "accounts"
urlpatterns = [
    path("setup/", views.setup, name="setup"),
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("password/", views.ChangePassword.as_view(), name="password"),
    path("colleagues/", views.colleagues, name="colleagues"),
    path("colleagues/<int:user_id>/password/", views.reset_password, name="reset_password"),
    path("colleagues/<int:user_id>/access/", views.set_access, name="set_access"),
]
