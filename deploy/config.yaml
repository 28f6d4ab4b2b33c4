# The container's config. Add any key from config.example.yaml.
# CONVENE_MODEL names the model, unless you add models here.
database: ${CONVENE_DATABASE}
slack:
  bot_token: ${SLACK_BOT_TOKEN}
  app_token: ${SLACK_APP_TOKEN}
discord:
  token: ${DISCORD_TOKEN}
web:
  listen: 0.0.0.0:8484
  token: ${CONVENE_WEB_TOKEN}
log:
  format: json
