import corpus.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('studies', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='AnnotationSettings',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='studies.study')),
                ('double_percent', models.PositiveSmallIntegerField(default=0, help_text='Workers annotate these apart, which measures agreement. A reviewer settles what differs.', validators=[django.core.validators.MaxValueValidator(100)], verbose_name='chats annotated more than once (%)')),
                ('annotators', models.PositiveSmallIntegerField(default=2, help_text='The chat waits until this many different workers have annotated it.', validators=[django.core.validators.MinValueValidator(2), django.core.validators.MaxValueValidator(5)], verbose_name='workers on each such chat')),
                ('gold_percent', models.PositiveSmallIntegerField(default=10, help_text="Drawn from the study's gold chats, if it has any. They look like any other task, and are paid.", validators=[django.core.validators.MaxValueValidator(100)], verbose_name='hidden test tasks (%)')),
                ('withheld_percent', models.PositiveSmallIntegerField(default=0, help_text='Suggestions save time but can sway people. A random share without them shows how much.', validators=[django.core.validators.MaxValueValidator(100)], verbose_name='tasks without suggestions (%)')),
                ('guidelines', models.TextField(blank=True, help_text='Markdown. Empty it to go back to the default guidelines.', validators=[django.core.validators.MaxLengthValidator(50000)])),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('model', models.CharField(max_length=100)),
                ('document', corpus.fields.ConversationField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('chat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='suggestions', to='corpus.chat')),
            ],
        ),
        migrations.CreateModel(
            name='QualificationAnswer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attempt', models.PositiveIntegerField()),
                ('document', corpus.fields.ConversationField()),
                ('opened_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('submitted_at', models.DateTimeField(null=True)),
                ('chat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='corpus.chat')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='studies.member')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('member', 'attempt', 'chat'), name='once_in_a_try')],
            },
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(choices=[('annotation', 'Annotation'), ('fix', 'Fix'), ('test', 'Hidden test'), ('review', 'Fixed in review'), ('adjudication', 'Adjudication'), ('import', 'Import')], max_length=12)),
                ('document', corpus.fields.ConversationField()),
                ('is_current', models.BooleanField(default=False)),
                ('suggestions_withheld', models.BooleanField(default=False)),
                ('outcomes', models.JSONField(default=list)),
                ('seconds', models.PositiveIntegerField(null=True)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='revisions', to='studies.member')),
                ('chat', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='corpus.chat')),
                ('task', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='revision', to='corpus.task')),
                ('suggestion', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.suggestion')),
            ],
            options={
                'constraints': [models.UniqueConstraint(condition=models.Q(('is_current', True)), fields=('chat',), name='one_current_revision')],
            },
        ),
        migrations.CreateModel(
            name='Draft',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.TextField()),
                ('version', models.PositiveIntegerField(default=0)),
                ('writer', models.CharField(blank=True, max_length=200)),
                ('sequence', models.PositiveIntegerField(default=0)),
                ('other_content', models.TextField(blank=True)),
                ('other_writer', models.CharField(blank=True, max_length=200)),
                ('suggestions_withheld', models.BooleanField(default=False)),
                ('seconds', models.FloatField(default=0)),
                ('saved_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='drafts', to='studies.member')),
                ('task', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='drafts', to='corpus.task')),
                ('suggestion', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.suggestion')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('task', 'author'), name='one_draft_each')],
            },
        ),
    ]
