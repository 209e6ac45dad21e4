# Paste this at https://api.slack.com/apps > Create New App > From a manifest. See docs/slack.md.
display_information:
  name: Kubernetes Release Bot
  description: What changed in Kubernetes, by SIG. Digests, feature histories and upgrade briefs.
  background_color: "#1d4ba8"
features:
  bot_user:
    display_name: k8sbot
    always_online: true
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  slash_commands:
    - command: /k8s
      description: Kubernetes features, releases and digests
      usage_hint: feature sidecars | subscribe node | upgrade 1.33 1.35 | help
      should_escape: true
      # url: https://bot.example.com/slack/events
oauth_config:
  # For "Add to Slack" (docs/add-to-slack.md):
  # redirect_urls:
  #   - https://bot.example.com/slack/oauth_redirect
  scopes:
    bot:
      - commands
      - chat:write
      - app_mentions:read # answer @-mentions
      - im:history # answer DMs; covers only DMs with the bot
      - im:write # find a DM again, to see whether a doubtful message arrived
      - users:read # time zones, and who is an admin
      - channels:read # notice being invited or removed; gives no access to messages
      - groups:read # the same for private channels
      # Optional: never repeat a channel's digest after a crash. They let the app read those channels.
      # - channels:history
      # - groups:history
settings:
  socket_mode_enabled: true # for HTTP: false, and fill in the three URLs
  token_rotation_enabled: false # only with "Add to Slack" and no SLACK_BOT_TOKEN; it cannot be turned off again
  org_deploy_enabled: false # for a whole Enterprise Grid organisation: true, with team_access_granted below
  interactivity:
    is_enabled: true
    # request_url: https://bot.example.com/slack/events
  event_subscriptions:
    # request_url: https://bot.example.com/slack/events
    bot_events:
      - app_home_opened
      - app_mention
      - app_uninstalled
      - channel_id_changed
      - channel_left
      - channel_unarchive
      - group_left
      - group_unarchive
      - member_joined_channel
      - message.im
      - tokens_revoked
      # - team_access_granted
